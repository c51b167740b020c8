"""Documents that an assessor could not judge."""

from collections import defaultdict

from django.db import transaction

from judging.budget.spending import count_grades
from judging.corrections.entries import Answer, replan, withdraw
from judging.log.current import JudgmentRole, read_current_judgments, read_topic_judgments
from judging.models import Campaign, Judgment, Member, Topic
from qrelay.wording import count_of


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
    """Make the documents unjudged again, so that the strategy can ask for them."""
    by_topic = defaultdict(set)
    for answer in answers:
        by_topic[answer.topic].add(answer.document)
    for topic, documents in by_topic.items():
        current = read_topic_judgments(topic.pk)
        for entry in current.latest.values():
            if entry.document in documents and entry.grade is None:
                withdraw(entry, f"Returned to the pool by {organiser}")
        # Others were judged in their place, and a sample ends at its first draw with no answer.
        needed = count_grades(current, JudgmentRole.FIRST) + len(documents) - topic.top_up
        Topic.objects.filter(pk=topic.pk, target__lt=needed).update(target=needed)
    organiser.audit(f"Returned {count_of(len(answers), 'document')} to the pool")
    replan(organiser.campaign, (topic.pk for topic in by_topic))
