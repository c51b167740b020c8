"""The Million Query track's cost tables: by category of query and by target."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from operator import attrgetter
from typing import NamedTuple

from evaluation.cost.time_entries import JUDGING, TimeEntry, group_by, sum_effort
from evaluation.scores.categories import ALL_TOPICS, categorise
from judging.budget.prices import Effort
from judging.log.current import CurrentJudgments
from judging.models import Overhead, Topic
from qrelay.analysis.planning import Timings

# The first judgments are slow, because assessors are still learning the desk.
MIN_TIMED_JUDGMENTS = 20


class TopicCost(NamedTuple):
    """The effort spent on one topic."""

    target: int
    judging: Effort
    # Seconds, by step of topic development.
    overhead: dict[str, float]
    # Counts of the documents that assessors were shown, by their current grades.
    graded: int
    relevant: int


class GroupCost(NamedTuple):
    """The judging speed and the share of relevant documents in a group of topics."""

    topics: int
    seconds_per_judgment: float | None
    share_relevant: float | None


class CategoryCost(NamedTuple):
    """The cost of one category of topics, overall and by target."""

    name: str
    overall: GroupCost
    by_target: dict[int, GroupCost]
    # Mean seconds per topic, by step. Empty if none of its topics was developed at the desk.
    overhead: dict[str, float]


def summarise_categories(
    topics: Sequence[Topic],
    time_entries: Sequence[TimeEntry],
    current_by_topic: Mapping[int, CurrentJudgments],
    min_grade: int,
) -> Iterator[CategoryCost]:
    """Summarise each category that has had any work, and then all topics together."""
    entries = group_by(time_entries, attrgetter("topic_id"))
    costs = {
        topic.pk: summarise_topic(topic, entries[topic.pk], current_by_topic[topic.pk], min_grade)
        for topic in topics
        if topic.pk in entries
    }
    members = {name: list(compress(topics, among)) for name, among in categorise(topics).items()}
    for name, some in (members | {ALL_TOPICS: list(topics)}).items():
        if worked := [costs[topic.pk] for topic in some if topic.pk in costs]:
            yield summarise_category(name, worked)


def summarise_topic(
    topic: Topic, entries: list[TimeEntry], current: CurrentJudgments, min_grade: int
) -> TopicCost:
    steps = group_by(entries, attrgetter("step"))
    judging = sum_effort(steps.pop(JUDGING, []))
    overhead = {step: sum(entry.seconds for entry in entries) for step, entries in steps.items()}
    official = current.official()
    grades = [grade for key in current.asked if (grade := official[key].grade) is not None]
    relevant = sum(grade >= min_grade for grade in grades)
    return TopicCost(topic.target, judging, overhead, len(grades), relevant)


def summarise_category(name: str, topics: list[TopicCost]) -> CategoryCost:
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
        judging.pace,
        sum(topic.relevant for topic in topics) / graded if graded else None,
    )


def measure_timings(all_topics: CategoryCost, spent: Effort) -> Timings | None:
    """Measure the timings for planning. Return None if there are too few judgments."""
    seconds = {
        target: group.seconds_per_judgment
        for target, group in all_topics.by_target.items()
        if target and group.seconds_per_judgment
    }
    if not seconds or spent.judgments < MIN_TIMED_JUDGMENTS:
        return None
    return Timings(sum(all_topics.overhead.values()), seconds)
