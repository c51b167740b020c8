"""Documents that an assessor could not judge."""

from collections import defaultdict

from django.db import transaction

from judging.budget.spending import count_grades
from judging.corrections.entries import Answer, replan, withdraw
from judging.log.current import Role, read_current_judgments, read_topic_judgments
from judging.models import Campaign, Judgment, Member, Topic
from qrelay.wording import count_of


def cannot_judge_answers(campaign: Campaign) -> list[Judgment]:
    """The "cannot judge" answers that stand, for documents that nobody else has graded."""
    log = Judgment.objects.filter(topic__campaign=campaign)
    refusals = log.filter(answer=Answer.CANNOT_JUDGE).exclude(role=Role.CHECK)
    current_by_topic = read_current_judgments(log.filter(document__in=refusals.values("document")))
    current = {
        entry[:4]
        for answers in current_by_topic.values()
        for entry in answers.official().values()
        if entry.grade is None
    }
    latest = {
        (answer.topic_id, answer.document, answer.assessor_id, answer.role): answer
        for answer in refusals.select_related("topic", "assessor").order_by("pk")
    }
    return [answer for key, answer in latest.items() if key in current]


@transaction.atomic
def return_to_pool(organiser: Member, refusals: list[Judgment]) -> None:
    """Make the documents unjudged again, so that the strategy can ask for them."""
    by_topic = defaultdict(set)
    for refusal in refusals:
        by_topic[refusal.topic].add(refusal.document)
    for topic, documents in by_topic.items():
        current = read_topic_judgments(topic.pk)
        for entry in current.latest.values():
            if entry.document in documents and entry.grade is None:
                withdraw(entry, f"Returned to the pool by {organiser}")
        # Others were judged in their place, and a sample ends at its first draw with no answer.
        needed = count_grades(current, Role.FIRST) + len(documents) - topic.top_up
        Topic.objects.filter(pk=topic.pk, target__lt=needed).update(target=needed)
    organiser.audit(f"Returned {count_of(len(refusals), 'document')} to the pool")
    replan(organiser.campaign, (topic.pk for topic in by_topic))
