"""Validating an assessor's answer and appending it to the judgment log."""

from typing import Annotated
from uuid import UUID, uuid4

from django.db.models import QuerySet
from pydantic import AfterValidator, BaseModel, Field

from judging.assignments import leases
from judging.assignments.assignment_log import AssignmentLog, open_assignment_log
from judging.assignments.worklist import Worklist
from judging.campaigns.limits import LONGEST_TEXT
from judging.database.compiled import compiled_query
from judging.kinds import kind_of
from judging.log.current import JudgmentRole
from judging.models import Assignment, Campaign, Judgment, Topic
from judging.selection.plans import load_plan
from qrelay.errors import InputError
from qrelay.wording import name_some, shorten

Answer = Judgment.Answer

# Longer times are clipped, so a faulty clock neither loses a judgment nor distorts the cost.
MAX_ACTIVE_SECONDS = 3600.0

# PostgreSQL stores no NUL.
Text = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(lambda s: s.replace("\0", ""))]
Grade = Annotated[int, Field(ge=0, strict=True)]
Seconds = Annotated[
    float, Field(ge=0, allow_inf_nan=False), AfterValidator(lambda s: min(s, MAX_ACTIVE_SECONDS))
]


class Submission(BaseModel):
    """One answer, as a client sends it. Sent twice under one id, it is stored once."""

    submission_id: UUID = Field(default_factory=uuid4)
    document: Text
    answer: Answer = Answer.GRADE
    grade: Grade | None = None
    first_query_grade: Grade | None = None
    subtopics: list[Text] = []
    reason: Text = ""
    note: Text = ""
    passage: Text = ""
    active_seconds: Seconds = 0
    # From the desk's Undo: the submission id of the answer that this one takes back.
    undoes: UUID | None = None


def record_judgment(assignment: Assignment, submission: Submission) -> Judgment:
    """Append an answer for a document that the assessor was sent, however late it comes."""
    with open_assignment_log(assignment.assessor, assignment.pk) as log:
        return append_judgment(log, submission)


def append_judgment(log: AssignmentLog, submission: Submission) -> Judgment:
    """Validate a submission and store it once. A rejected one has written nothing."""
    assignment, document = log.assignment, submission.document
    if earlier := find_resent(assignment, submission):
        return earlier
    if assignment.assessor.is_excluded:
        raise InputError("An organiser has stopped your judging in this campaign.")
    if not log.was_offered(document):
        raise InputError(
            f"Document {shorten(document)} was not given to you for topic {log.topic}."
        )
    check_answer(log.topic, submission)
    if submission.undoes and log.edits_of(document)[-1:] != [submission.undoes]:
        raise InputError("The answer that you undid has changed since, so it stays as it is now.")
    role = decide_role(log, document)
    if role == JudgmentRole.FIRST and submission.answer == Answer.GRADE:
        check_target(log, document)

    judgment = Judgment(role=role, **submission.model_dump())
    log.append(judgment)
    if assignment.is_complete and submission.answer != Answer.GRADE and has_work_left(log):
        leases.reopen(assignment)
    leases.renew(assignment)
    return judgment


def has_work_left(log: AssignmentLog) -> bool:
    worklist = Worklist.load(log)
    return not (worklist and worklist.is_finished)


@compiled_query
def read_submitted(submission_id: UUID) -> QuerySet[Judgment]:
    return Judgment.objects.filter(submission_id=submission_id)


def find_resent(assignment: Assignment, submission: Submission) -> Judgment | None:
    """Find the judgment that an earlier request with this submission id stored."""
    for earlier in read_submitted(submission.submission_id):
        stored = (earlier.assessor_id, earlier.topic_id, earlier.document)
        if stored != (assignment.assessor_id, assignment.topic_id, submission.document):
            raise InputError("Another judgment has this submission id. Give each one its own.")
        return earlier
    return None


def decide_role(log: AssignmentLog, document: str) -> str:
    """Decide a judgment's role. A changed answer keeps the role of the one that it replaces."""
    own = log.own_answers.get(document)
    # A check is answered again as an opinion if its gold has been withdrawn.
    if own and own.entry.role != JudgmentRole.GOLD_CHECK:
        return own.entry.role
    return JudgmentRole.GOLD_CHECK if document in log.gold else log.role


def check_answer(topic: Topic, submission: Submission) -> None:
    if submission.answer == Answer.GRADE:
        check_grades(topic.campaign, submission)
    elif (submission.grade, submission.first_query_grade) != (None, None):
        raise InputError(f"The answer “{submission.answer.value}” takes no grade.")
    elif submission.answer == Answer.CANNOT_JUDGE and not submission.reason.strip():
        raise InputError("Say why the document cannot be judged.")
    if unknown := set(submission.subtopics) - {subtopic.id for subtopic in topic.subtopics}:
        raise InputError(f"Topic {topic} has no subtopic {name_some(sorted(unknown))}.")
    if submission.subtopics and not submission.grade:
        raise InputError("A document that covers a subtopic needs a grade above 0.")


def check_grades(campaign: Campaign, submission: Submission) -> None:
    scale = range(len(campaign.grade_labels))
    if submission.grade not in scale:
        raise InputError(f"The grade must be from 0 to {scale[-1]}.")
    if not kind_of(campaign).has_reformulation:
        if submission.first_query_grade is not None:
            raise InputError("Only a session has a first query to grade.")
    elif submission.first_query_grade not in scale:
        raise InputError(f"A session needs a grade from 0 to {scale[-1]} for its first query too.")


def check_target(log: AssignmentLog, document: str) -> None:
    """Reject a grade beyond the topic's target.

    Only the assessor's own grades count, so another person's work never causes a rejection. A
    document that was answered before, or that the topic requires, may always be graded.
    """
    topic = log.topic
    graded = {
        key
        for key, own in log.own_answers.items()
        if own.entry.role == JudgmentRole.FIRST and own.entry.grade is not None
    }
    # A browser that is ahead of the server may show a strategy's pick in place of a gold document.
    skipped_gold = sum(key not in log.own_answers for key in log.gold)
    if len(graded) < topic.target + topic.top_up + skipped_gold:
        return
    if topic.judgments.filter(document=document, assessor__isnull=False).exists():
        return
    plan = load_plan(topic)
    if not plan or topic.pool.documents.index(document) not in plan.required:
        raise InputError(f"Topic {topic} already has all the grades that it needs.")
