"""The JSON that the desk's page and the server send each other.

Assessors are blind, and these types are all that reaches them. None may show a run, a strategy,
a judgment's role or another person's answer.
"""

from typing import Literal

from pydantic import BaseModel, Field

from judging.desk.no_topic import NoTopicReason
from judging.desk.prefetch import PrefetchTree
from judging.models import Subtopic


class OutboxEntry(BaseModel, extra="allow"):
    """A `Submission` with its assignment, as the browser stores it until it is acknowledged.

    Its other fields are validated entry by entry, so that a bad entry cannot block later ones.
    Entries outlive an upgrade in the browser's storage, so every released format must stay valid.
    """

    assignment: int
    document: str


class SyncRequest(BaseModel):
    """The browser's unsent answers, and what it needs next."""

    # Identifies whose outbox it is: see `judging.desk.outboxes.outbox_owner`.
    owner: str
    entries: list[OutboxEntry] = Field([], max_length=200)
    # The assignment on the screen, whose state the reply carries.
    assignment: int | None = None
    wants_topic: bool = False
    # An idle desk asks whether the assignment is still open. If so, the reply is empty.
    is_heartbeat: bool = False
    # The desk knows that its topic has gone, so a heartbeat's reply is empty until it comes back.
    is_unassigned: bool = False
    # Documents that the browser has already.
    cached: list[str] = []
    # Documents that it needs now, such as one opened from the history.
    requested: list[str] = Field([], max_length=20)


class ClaimRequest(BaseModel):
    """Asks whether an outbox that version 0.1.0 left in the browser is its sender's."""

    owner: str
    legacy_owner: str
    answered: list[OutboxEntry]


class ClaimReply(BaseModel):
    is_own: bool = False


class TopicStatement(BaseModel, from_attributes=True):
    """The parts of a topic that an assessor reads."""

    key: str
    query: str
    reformulation: str
    description: str
    narrative: str
    subtopics: list[Subtopic]


class StoredAnswer(BaseModel):
    """The assessor's current answer for a document, which does not say if it was a gold check."""

    document: str
    answer: str
    grade: int | None = None
    first_query_grade: int | None = None
    subtopics: list[str] = []
    reason: str = ""
    note: str = ""
    passage: str = ""


class UndoStep(BaseModel):
    """An answer or a change that Undo can take back, and the answer that it would restore."""

    submission_id: str
    document: str
    replaced: StoredAnswer | None = None


class RenderedDocument(BaseModel):
    """A document as safe HTML."""

    key: str
    html: str
    # The addresses of its first images, to fetch ahead.
    images: list[str] = []


# "unassigned": the topic went to somebody else or was taken back.
AssignmentStatus = Literal["open", "finished", "unassigned"]


class AssignmentState(BaseModel):
    """An assignment's topic, progress, answers and next documents."""

    assignment: int
    topic: TopicStatement
    # Where to correct the topic's description and narrative, if this assessor may.
    edit_url: str = ""
    status: AssignmentStatus
    done: int
    # Zero until the worker has planned the topic.
    total: int
    tree: PrefetchTree | None = None
    fallback: list[str]
    answers: list[StoredAnswer]
    # The latest last.
    undo_steps: list[UndoStep]
    # Only those that the browser has not cached.
    documents: list[RenderedDocument]
    # For the history list: each answered document's title or first words.
    snippets: dict[str, str]


class Rejection(BaseModel):
    """An outbox entry that was not stored, and why."""

    document: str
    reason: str


class SyncReply(BaseModel):
    """The rejected entries, and at most one of: an assignment, a reason for none, a page to open.

    It acknowledges every entry of the request: each one is either committed or rejected.
    """

    rejections: list[Rejection] = []
    state: AssignmentState | None = None
    no_topic: NoTopicReason | None = None
    redirect: str | None = None


class SubtopicsReply(BaseModel):
    """All of a topic's subtopics, after one was added."""

    subtopics: list[Subtopic]


class ErrorReply(BaseModel):
    """Why a whole request failed."""

    error: str


class LostAccess(BaseModel):
    """Why somebody can no longer use a desk, although signing in again would not help."""

    heading: str
    advice: str


class PageSetup(BaseModel):
    """The settings and the first state that the desk's page gives to its scripts."""

    owner: str
    sync_url: str
    claim_url: str
    topics_url: str
    csrf_cookie: str
    grade_labels: list[str]
    min_grade: int
    # The answer's fields that take a grade, in the order in which they are asked for.
    scales: list[str]
    max_text_length: int
    initial: SyncReply
