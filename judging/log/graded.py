"""The grades that count for each topic, from which scores and exports are made."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from judging.log.current import CurrentJudgments, JudgmentRole, LogEntry, read_current_judgments
from judging.models import Campaign, Gold, Judgment, Topic
from qrelay.data.qrels import Qrels
from qrelay.data.topics import sort_topics


class GradedTopic(NamedTuple):
    """A topic and the grade that counts for each of its documents."""

    topic: Topic
    entries: dict[str, LogEntry]
    # In a session, the imported grades of other documents, for the first query alone.
    first_query_only: dict[str, int]


def judged_topics(
    campaign: Campaign, current_by_topic: Mapping[int, CurrentJudgments]
) -> QuerySet[Topic]:
    """Select the topics that have a grade, and so count in scores and exports.

    An unfinished topic is a smaller sample, but a valid one. Gold grades alone do not count.
    """
    gold = set(Gold.objects.filter(topic__campaign=campaign).values_list("topic", "document"))

    def begins(entry: LogEntry) -> bool:
        is_gold = entry.role == JudgmentRole.IMPORTED and (entry.topic_id, entry.document) in gold
        return entry.grade is not None and entry.role != JudgmentRole.GOLD_CHECK and not is_gold

    begun = [
        pk
        for pk, current in current_by_topic.items()
        if current.first_query_only or any(map(begins, current.latest.values()))
    ]
    return campaign.topics.filter(pk__in=begun).order_by("pk")


def read_graded(
    campaign: Campaign,
    topics: QuerySet[Topic] | None = None,
    current_by_topic: Mapping[int, CurrentJudgments] | None = None,
) -> list[GradedTopic]:
    """Read the grades that count, for each topic that has one, in the order of topic ids."""
    topics = campaign.topics.all() if topics is None else topics
    if current_by_topic is None:
        current_by_topic = read_current_judgments(Judgment.objects.filter(topic__in=topics))
    judged = topics.filter(pk__in=Judgment.objects.values("topic")).select_related("pool")
    graded = {}
    unread = ("pool__ranks", "pool__machine_labels", "pool__imported_labels")
    for topic in judged.defer(*unread).iterator(chunk_size=50):
        each = grade_topic(topic, current_by_topic.get(topic.pk, CurrentJudgments()))
        if each.entries or each.first_query_only:
            graded[topic.key] = each
    return [graded[key] for key in sort_topics(graded)]


def grade_topic(
    topic: Topic, current: CurrentJudgments, trusted: str = JudgmentRole.FIRST
) -> GradedTopic:
    answers = current.with_duplicates(topic.pool, trusted)
    entries = {key: answers[key] for key in sorted(answers) if answers[key].grade is not None}
    others = {key: grade for key, grade in current.first_query_only.items() if key not in entries}
    return GradedTopic(topic, entries, others)


def plain_qrels(graded: Iterable[GradedTopic]) -> Qrels:
    """Build qrels with one grade per document. For a session, that of the reformulation."""
    return Qrels(
        {
            topic.key: {
                key: entry.grade for key, entry in entries.items() if entry.grade is not None
            }
            for topic, entries, _ in graded
        }
    )
