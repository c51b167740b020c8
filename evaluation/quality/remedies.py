"""What an organiser can do about doubtful work. Nothing leaves the log."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils import timezone

from judging.budget import count_grades
from judging.models import Campaign, Judgment, Member, Topic
from judging.queues import prepare_topics, refill_queue
from judging.standing import Entry, Role, read_standing, read_standings
from qrelay.wording import count_of

Answer = Judgment.Answer


@transaction.atomic
def rule(organiser: Member, topic: Topic, document: str, **verdict: Any) -> None:
    """Settle a disagreement, in place of any earlier ruling. `verdict` is a judgment's fields."""
    if earlier := read_standing(topic.pk).of(Role.RULING).get(document):
        withdraw(earlier, f"Settled anew by {organiser}")
    topic.judgments.create(document=document, assessor=organiser, role=Role.RULING, **verdict)
    organiser.log(f"Settled document {document} of topic {topic} with grade {verdict['grade']}")
    follow_up(organiser.campaign, [topic.pk])


def unjudgeable(campaign: Campaign) -> list[Judgment]:
    """The "cannot judge" answers that stand, for documents that nobody else has graded."""
    log = Judgment.objects.filter(topic__campaign=campaign)
    refusals = log.filter(answer=Answer.CANNOT_JUDGE).exclude(role=Role.CHECK)
    standings = read_standings(log.filter(document__in=refusals.values("document")))
    standing = {
        entry[:4]
        for answers in standings.values()
        for entry in answers.official().values()
        if entry.grade is None
    }
    latest = {
        (answer.topic_id, answer.document, answer.assessor_id, answer.role): answer
        for answer in refusals.select_related("topic", "assessor").order_by("pk")
    }
    return [answer for key, answer in latest.items() if key in standing]


@transaction.atomic
def return_to_pool(organiser: Member, refusals: list[Judgment]) -> None:
    """Make the documents unjudged again, so that the strategy can ask for them."""
    by_topic = defaultdict(set)
    for refusal in refusals:
        by_topic[refusal.topic].add(refusal.document)
    for topic, documents in by_topic.items():
        standing = read_standing(topic.pk)
        for entry in standing.latest.values():
            if entry.document in documents and entry.grade is None:
                withdraw(entry, f"Returned to the pool by {organiser}")
        # Others were judged in their place, and a sample ends at its first draw with no answer.
        needed = count_grades(standing, Role.FIRST) + len(documents) - topic.top_up
        Topic.objects.filter(pk=topic.pk, target__lt=needed).update(target=needed)
    organiser.log(f"Returned {count_of(len(refusals), 'document')} to the pool")
    follow_up(organiser.campaign, (topic.pk for topic in by_topic))


@transaction.atomic
def set_aside(organiser: Member, assessor: Member, is_set_aside: bool = True) -> None:
    """Stop counting the assessor's answers, or count them again."""
    if is_set_aside:
        # All at once and before the campaign's row: the desk takes its locks in that order.
        assessor.assignments.filter(ended_at=None).update(ended_at=timezone.now())
    assessor.is_set_aside = is_set_aside
    assessor.save(update_fields=["is_set_aside"])
    organiser.log(f"{'Set aside' if is_set_aside else 'Restored'} the judgments of {assessor}")
    touched = Topic.objects.filter(judgments__assessor=assessor).distinct()
    follow_up(organiser.campaign, touched.values_list("pk", flat=True))
    prepare_topics.request(organiser.campaign_id)


def withdraw(entry: Entry, reason: str) -> None:
    """An undo cancels the answer of the same role and assessor, so it goes in their name."""
    Judgment.objects.create(
        topic_id=entry.topic_id,
        document=entry.document,
        assessor_id=entry.assessor_id,
        role=entry.role,
        answer=Answer.UNDO,
        reason=reason,
    )


def follow_up(campaign: Campaign, topic_ids: Iterable[int]) -> None:
    campaign.touch()
    refill_queue.request_each(topic_ids)
