"""Each assessor's speed and accuracy. Excluded assessors are measured too."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean, median
from typing import NamedTuple

from evaluation.quality.gold import GoldAnswers, pair_with_gold, read_gold_answers
from evaluation.scores.campaign_data import CampaignData
from judging.budget.totals import OPINION
from judging.log.current import CurrentJudgments, JudgmentRole, LogEntry
from judging.models import Judgment

# A flag needs this many answers.
MIN_JUDGMENTS = 20
MIN_CHECKS = 5
# Too fast: a median under this many seconds, or under this share of the colleagues' median.
MIN_SECONDS = 2
MIN_SHARE_OF_COLLEAGUES = 0.25
# Inaccurate: a lower accuracy than this on the binary relevance of gold documents.
MIN_ACCURACY = 2 / 3


class AssessorStats(NamedTuple):
    """One assessor's number of judgments, speed and accuracy on gold documents."""

    assessor_id: int
    judgments: int
    median_seconds: float | None
    share_relevant: float | None
    checks: int
    # Accuracy on gold checks: of the whole answer, and of binary relevance.
    exact: float | None
    accuracy: float | None
    is_fast: bool = False

    @property
    def is_inaccurate(self) -> bool:
        return self.checks >= MIN_CHECKS and (self.accuracy or 0) < MIN_ACCURACY

    @property
    def flags(self) -> list[str]:
        return ["too fast"] * self.is_fast + ["inaccurate"] * self.is_inaccurate


def assess_assessors(data: CampaignData) -> list[AssessorStats]:
    gold = read_gold_answers(data)
    seconds = read_first_answer_seconds(data)
    all_stats = [
        summarise_assessor(assessor, entries, seconds[assessor], gold, data.campaign.min_grade)
        for assessor, entries in read_current_grades(data).items()
    ]
    return list(flag_fast_assessors(all_stats))


def read_current_grades(data: CampaignData) -> dict[int, list[LogEntry]]:
    """Read each assessor's current grades, by assessor id."""
    logs = defaultdict(list)
    log = data.log.filter(
        role__in=[JudgmentRole.FIRST, JudgmentRole.SECOND, JudgmentRole.GOLD_CHECK]
    ).order_by("pk")
    for assessor, topic, *entry in log.values_list("assessor", "topic", *LogEntry._fields):
        logs[assessor, topic].append(LogEntry(*entry))
    grades: defaultdict[int, list[LogEntry]] = defaultdict(list)
    for (assessor, _), entries in logs.items():
        answers = CurrentJudgments(entries).latest.values()
        grades[assessor] += [entry for entry in answers if entry.answer == Judgment.Answer.GRADE]
    return grades


def read_first_answer_seconds(data: CampaignData) -> dict[int, list[float]]:
    """Read the time of each first answer, by assessor id. Corrections are quick, so omit them."""
    seconds: defaultdict[int, dict[tuple[int, str], float]] = defaultdict(dict)
    opinions = data.log.filter(OPINION).order_by("pk")
    for assessor, topic, document, spent in opinions.values_list(
        "assessor", "topic", "document", "active_seconds"
    ):
        seconds[assessor].setdefault((topic, document), spent)
    return defaultdict(list, {pk: list(times.values()) for pk, times in seconds.items()})


def summarise_assessor(
    assessor_id: int,
    entries: list[LogEntry],
    seconds: list[float],
    gold: GoldAnswers,
    min_grade: int,
) -> AssessorStats:
    grades = [e.grade for e in entries if e.role != JudgmentRole.GOLD_CHECK and e.grade is not None]
    checks = [
        pair_with_gold(entry, gold[entry.topic_id, entry.document])
        for entry in entries
        if entry.role == JudgmentRole.GOLD_CHECK
        and entry.grade is not None
        and (entry.topic_id, entry.document) in gold
    ]
    return AssessorStats(
        assessor_id,
        judgments=len(grades),
        median_seconds=median(seconds) if seconds else None,
        share_relevant=share_of_true([grade >= min_grade for grade in grades]),
        checks=len(checks),
        exact=share_of_true([not pair.differs for pair in checks]),
        accuracy=share_of_true([not pair.differs_on_relevance(min_grade) for pair in checks]),
    )


def share_of_true(conditions: list[bool]) -> float | None:
    return fmean(conditions) if conditions else None


def flag_fast_assessors(all_stats: list[AssessorStats]) -> Iterator[AssessorStats]:
    """Set `is_fast` for assessors who are too fast, in seconds or compared with the others."""
    timed = {
        stats.assessor_id: stats.median_seconds or 0
        for stats in all_stats
        if stats.judgments >= MIN_JUDGMENTS
    }
    for stats in all_stats:
        others = [seconds for pk, seconds in timed.items() if pk != stats.assessor_id]
        threshold = max(MIN_SECONDS, MIN_SHARE_OF_COLLEAGUES * median(others or [0]))
        yield stats._replace(is_fast=timed.get(stats.assessor_id, threshold) < threshold)
