"""The Million Query track's cost tables: by category of query and by target."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from evaluation.cost.time_entries import JUDGING, TimeEntry, group_by, sum_effort
from evaluation.scores.categories import ALL_TOPICS, categorise
from judging.budget.spending import Effort
from judging.log.current import CurrentJudgments
from judging.models import Overhead, Topic
from qrelay.analysis.planning import Timings

# Fewer say more about getting used to the desk than about its pace.
LEAST_JUDGMENTS_TO_TIME = 20


class TopicCost(NamedTuple):
    target: int
    judging: Effort
    # Seconds, by step of topic development.
    overhead: dict[str, float]
    # Of the documents that assessors were asked for, by the grades that count.
    graded: int
    relevant: int


class GroupCost(NamedTuple):
    topics: int
    seconds_per_judgment: float | None
    share_relevant: float | None


class CategoryCost(NamedTuple):
    name: str
    overall: GroupCost
    by_target: dict[int, GroupCost]
    # Mean seconds a topic, by step. Empty if none of its topics was developed at the desk.
    overhead: dict[str, float]


def cost_categories(
    topics: Sequence[Topic],
    time_entries: Sequence[TimeEntry],
    current_by_topic: Mapping[int, CurrentJudgments],
    min_grade: int,
) -> Iterator[CategoryCost]:
    """Those that have had any entries, then all topics together."""
    entries = group_by(time_entries, attrgetter("topic_id"))
    costs = {
        topic.pk: cost_topic(topic, entries[topic.pk], current_by_topic[topic.pk], min_grade)
        for topic in topics
        if topic.pk in entries
    }
    members = {name: list(compress(topics, among)) for name, among in categorise(topics).items()}
    for name, some in (members | {ALL_TOPICS: list(topics)}).items():
        if worked := [costs[topic.pk] for topic in some if topic.pk in costs]:
            yield cost_category(name, worked)


def cost_topic(
    topic: Topic, entries: list[TimeEntry], current: CurrentJudgments, min_grade: int
) -> TopicCost:
    steps = group_by(entries, attrgetter("step"))
    judging = sum_effort(steps.pop(JUDGING, []))
    overhead = {step: sum(entry.seconds for entry in entries) for step, entries in steps.items()}
    official = current.official()
    grades = [official[key].code for key in current.asked if official[key].grade is not None]
    relevant = sum(grade >= min_grade for grade in grades)
    return TopicCost(topic.target, judging, overhead, len(grades), relevant)


def cost_category(name: str, topics: list[TopicCost]) -> CategoryCost:
    by_target = {
        target: summarise_group([topic for topic in topics if topic.target == target])
        for target in sorted({topic.target for topic in topics})
    }
    developed = [topic.overhead for topic in topics if topic.overhead]
    overhead = {
        step: sum(seconds.get(step, 0) for seconds in developed) / len(developed)
        for step in Overhead.Step.values
        if developed
    }
    return CategoryCost(name, summarise_group(topics), by_target, overhead)


def summarise_group(topics: list[TopicCost]) -> GroupCost:
    judging = sum((topic.judging for topic in topics), Effort())
    graded = sum(topic.graded for topic in topics)
    return GroupCost(
        len(topics),
        judging.pace if judging.judgments else None,
        sum(topic.relevant for topic in topics) / graded if graded else None,
    )


def measure_timings(all_topics: CategoryCost, spent: Effort) -> Timings | None:
    """For planning. None until there are enough of our own."""
    seconds = {
        target: summarise_group.seconds_per_judgment
        for target, summarise_group in all_topics.by_target.items()
        if target and summarise_group.seconds_per_judgment
    }
    if not seconds or spent.judgments < LEAST_JUDGMENTS_TO_TIME:
        return None
    return Timings(sum(all_topics.overhead.values()), seconds)
