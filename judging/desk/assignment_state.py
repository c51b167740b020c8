"""Building the `AssignmentState` that the browser is sent."""

from collections.abc import Collection

from django.db.models import QuerySet
from django.db.models.functions import Left

from judging.assignments.assignment_log import AssignmentLog, OwnAnswer
from judging.database.compiled import compiled_query
from judging.desk.media_rendering import list_first_images
from judging.desk.prefetch import Prefetch
from judging.desk.protocol import (
    AssignmentState,
    AssignmentStatus,
    RenderedDocument,
    StoredAnswer,
    TopicStatement,
    UndoStep,
)
from judging.desk.rendering import render_document
from judging.desk.write_ups import link_write_up, may_write
from judging.models import Assignment, Campaign, Document

SNIPPET_LENGTH = 120
# Beyond this many characters, documents that are not needed at once wait for a later reply.
MAX_REPLY_LENGTH = 60_000
# Undo goes further back than this, since each reply brings earlier steps.
UNDO_STEPS_SENT = 30


def build_assignment_state(
    log: AssignmentLog,
    prefetch: Prefetch,
    cached: Collection[str] = (),
    requested: Collection[str] = (),
) -> AssignmentState:
    """Describe an assignment to a browser that has `cached` and asks for `requested` documents."""
    assignment, campaign = log.assignment, log.topic.campaign
    urgent = {*prefetch.next_documents, *filter(log.was_offered, requested)}.difference(cached)
    later = [key for key in prefetch.documents if key not in urgent and key not in cached]
    return AssignmentState(
        assignment=assignment.pk,
        topic=TopicStatement.model_validate(log.topic),
        edit_url=link_write_up(assignment) if may_write(assignment) else "",
        status=find_status(assignment),
        done=prefetch.done,
        total=prefetch.done if assignment.is_complete else prefetch.total,
        tree=prefetch.tree,
        fallback=prefetch.fallback,
        answers=[describe_answer(answer) for answer in log.own_answers.values()],
        undo_steps=describe_undo_steps(log),
        documents=read_documents(campaign, urgent, later),
        # A browser with anything cached got them with its first state, and makes later ones itself.
        snippets={} if cached else read_snippets(campaign, log.own_answers),
    )


def find_status(assignment: Assignment) -> AssignmentStatus:
    if assignment.is_complete:
        return "finished"
    return "unassigned" if assignment.ended_at else "open"


def describe_answer(own: OwnAnswer) -> StoredAnswer:
    entry, comments = own.entry, own.comments
    return StoredAnswer(
        document=entry.document,
        answer=entry.answer,
        grade=entry.grade,
        first_query_grade=entry.first_query_grade,
        subtopics=entry.subtopics,
        reason=comments.reason,
        note=comments.note,
        passage=comments.passage,
    )


def describe_undo_steps(log: AssignmentLog) -> list[UndoStep]:
    return [
        UndoStep(
            submission_id=submission_id.hex,
            document=document,
            replaced=describe_answer(replaced) if replaced else None,
        )
        for submission_id, (document, replaced) in list(log.edits.items())[-UNDO_STEPS_SENT:]
    ]


def read_documents(
    campaign: Campaign, urgent: set[str], later: list[str]
) -> list[RenderedDocument]:
    """Render all `urgent` documents, and as many `later` ones as fit into one reply."""
    if not (keys := [*sorted(urgent), *later]):
        return []
    stored = {found.key: found for found in select_documents(campaign.pk, *keys)}
    rendered, length = [], 0
    for key in keys:
        length += count_characters(stored[key])
        if key in urgent or length <= MAX_REPLY_LENGTH:
            rendered.append(describe_document(stored[key]))
    return rendered


def count_characters(document: Document) -> int:
    attached = (page for each in document.media if each.field for page in each.pages)
    details = (field.value for field in document.fields if field.role == "shown")
    return sum(map(len, [document.text, *details, *(page.text for page in attached)]))


@compiled_query
def select_documents(campaign_id: int, *keys: str) -> QuerySet[Document]:
    return Document.objects.filter(campaign=campaign_id, key__in=keys)


def describe_document(document: Document) -> RenderedDocument:
    html, images = render_document(document), list_first_images(document)
    return RenderedDocument(key=document.key, html=html, images=images)


def read_snippets(campaign: Campaign, keys: Collection[str]) -> dict[str, str]:
    """Read each document's title, or else the start of its plain text."""
    documents = campaign.documents.filter(key__in=keys)
    rows = documents.values_list("key", "title", "is_html", Left("text", SNIPPET_LENGTH))
    return {key: title or ("" if is_html else start) for key, title, is_html, start in rows}
