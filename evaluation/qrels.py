"""A campaign's log as the library's judgments, of each kind."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from judging.models import Campaign, Gold, Judgment, Topic, TopicPool
from judging.standing import Entry, Role, Standing, read_standings
from qrelay.estimators.statap import prels_of
from qrelay.evidence import Evidence
from qrelay.qrels import Draw, Kind, Qrels
from qrelay.topics import sort_topics

# What the Web track's files call the only subtopic of a topic that has none.
WHOLE_TOPIC = "0"


class Graded(NamedTuple):
    """A topic and the grade that counts for each of its documents."""

    topic: Topic
    entries: dict[str, Entry]


def begun_topics(campaign: Campaign, standings: Mapping[int, Standing]) -> QuerySet[Topic]:
    """A topic counts from its first grade: one under way is a smaller sample, but a valid one.

    Gold grades alone, which wait in a topic for its assessor, do not begin it.
    """
    gold = set(Gold.objects.filter(topic__campaign=campaign).values_list("topic", "document"))

    def begins(entry: Entry) -> bool:
        is_gold = entry.role == Role.IMPORTED and (entry.topic_id, entry.document) in gold
        return entry.grade is not None and entry.role != Role.CHECK and not is_gold

    begun = [pk for pk, standing in standings.items() if any(map(begins, standing.latest.values()))]
    return campaign.topics.filter(pk__in=begun).order_by("pk")


def read_graded(
    campaign: Campaign,
    topics: QuerySet[Topic] | None = None,
    standings: Mapping[int, Standing] | None = None,
) -> list[Graded]:
    """The topics that have a grade, in the order of their ids."""
    topics = campaign.topics.all() if topics is None else topics
    if standings is None:
        standings = read_standings(Judgment.objects.filter(topic__in=topics))
    judged = topics.filter(pk__in=Judgment.objects.values("topic")).select_related("pool")
    graded = {}
    for topic in judged.defer("pool__ranks", "pool__machine_labels").iterator(chunk_size=50):
        if entries := graded_entries(topic.pool, standings.get(topic.pk, Standing())):
            graded[topic.key] = Graded(topic, entries)
    return [graded[key] for key in sort_topics(graded)]


def graded_entries(
    pool: TopicPool, standing: Standing, trusted: str = Role.FIRST
) -> dict[str, Entry]:
    entries = standing.across(pool, trusted)
    return {key: entries[key] for key in sorted(entries) if entries[key].grade is not None}


def plain_qrels(graded: Iterable[Graded]) -> Qrels:
    """In a session, the grades for the reformulation."""
    return Qrels(
        {
            topic.key: {document: entry.code for document, entry in entries.items()}
            for topic, entries in graded
        }
    )


def session_qrels(graded: Iterable[Graded]) -> Qrels:
    """Without documents that lack either grade, as imported ones may."""
    first: dict[str, dict[str, int]] = {}
    second: dict[str, dict[str, int]] = {}
    for topic, entries in graded:
        for document, entry in entries.items():
            if entry.first_query_grade is not None:
                first.setdefault(topic.key, {})[document] = entry.first_query_grade
                second.setdefault(topic.key, {})[document] = entry.code
    return Qrels(first, Kind.SESSION, second_grades=second)


def subtopic_qrels(graded: Iterable[Graded], min_grade: int) -> Qrels:
    """1 where a document covers a subtopic and 0 where it does not, so score with min_grade 1."""
    return Qrels.from_subtopics(
        {
            topic.key: {key: coverage(topic, entry, min_grade) for key, entry in entries.items()}
            for topic, entries in graded
        }
    )


def coverage(topic: Topic, entry: Entry, min_grade: int) -> dict[str, int]:
    subtopics = [subtopic["id"] for subtopic in topic.subtopics] + entry.subtopics
    if not subtopics:
        return {WHOLE_TOPIC: int(entry.code >= min_grade)}
    return {subtopic: int(subtopic in entry.subtopics) for subtopic in subtopics}


def sampled_qrels(topics: Iterable[Evidence]) -> Qrels:
    """Prels. NIST's script takes any grade above 0 as relevant, so lesser grades become 0."""
    grades: dict[str, dict[str, int]] = {}
    draws: dict[str, dict[str, Draw]] = {}
    for evidence in topics:
        for document, grade, method, pi in prels_of(evidence):
            relevant = grade >= evidence.min_grade
            grades.setdefault(evidence.topic, {})[document] = grade if relevant else 0
            draws.setdefault(evidence.topic, {})[document] = Draw(method, pi)
    return Qrels(grades, Kind.PRELS, draws=draws)
