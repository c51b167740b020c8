"""Documents that an assessor could not judge."""

from collections import defaultdict

from django.db import transaction

from judging.log.current import JudgmentRole, read_current_judgments, read_topic_judgments
from judging.models import Assignment, Campaign, Judgment, Member
from judging.selection.plans import plan_topic
from qrelay.wording import count_of

Answer = Judgment.Answer


def cannot_judge_answers(campaign: Campaign) -> list[Judgment]:
    """List the current "cannot judge" answers for documents that nobody else has graded."""
    log = Judgment.objects.filter(topic__campaign=campaign)
    answers = log.filter(answer=Answer.CANNOT_JUDGE).exclude(role=JudgmentRole.GOLD_CHECK)
    current_by_topic = read_current_judgments(log.filter(document__in=answers.values("document")))
    ungraded = {
        (entry.topic_id, entry.document, entry.assessor_id, entry.role)
        for current in current_by_topic.values()
        for entry in current.official().values()
        if entry.grade is None
    }
    latest = {
        (answer.topic_id, answer.document, answer.assessor_id, answer.role): answer
        for answer in answers.select_related("topic", "assessor").order_by("pk")
    }
    return [answer for key, answer in latest.items() if key in ungraded]


@transaction.atomic
def return_to_pool(organiser: Member, answers: list[Judgment]) -> None:
    """Withdraw every "cannot judge" for these answers' documents, which are then owed again."""
    by_topic = defaultdict(set)
    for answer in answers:
        by_topic[answer.topic_id].add(answer.document)
    # The desk's lock. Without it, a grade given at this moment could be the one withdrawn.
    list(Assignment.objects.filter(topic__in=by_topic).order_by("pk").select_for_update())
    for topic_id, documents in by_topic.items():
        for entry in read_topic_judgments(topic_id).latest.values():
            if entry.document in documents and entry.grade is None:
                Judgment.objects.create(
                    topic_id=topic_id,
                    document=entry.document,
                    assessor_id=entry.assessor_id,
                    role=entry.role,
                    answer=Answer.UNDO,
                    reason=f"Returned to the pool by {organiser}",
                )
    organiser.audit(f"Returned {count_of(len(answers), 'document')} to the pool")
    plan_topic.request_each(by_topic)
