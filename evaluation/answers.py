"""The overview's answers, in a sentence each."""

from typing import Literal, NamedTuple

from evaluation.cost.report import Cost
from evaluation.cost.wording import write_effort
from evaluation.findings import Findings
from judging.models import Campaign
from qrelay.analysis.planning import MIN_TOPICS
from qrelay.analysis.stopping import StopSignal
from qrelay.wording import count_of, shorten

# A late run with more of its top ranks unjudged than the others, by this much, needs a top-up.
LATE_RUN_GAP = 0.1


class Answer(NamedTuple):
    verdict: str
    sentence: str
    tone: Literal["good", "warn", "plain"] = "plain"


def write_share(share: float) -> str:
    """Never rounded to all or nothing: no estimate is quite certain."""
    if 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "over 99%" if share > 0.5 else "under 1%"


def answer_reliability(findings: Findings) -> Answer:
    signal, judged = findings.signal, findings.judged
    if not judged:
        return Answer("Not yet", "Nothing has been judged. Estimates start with the first grade.")
    if not findings.relevant:
        return Answer(
            "Not yet",
            f"Nothing relevant has turned up in {count_of(judged, 'judgment')}, "
            "so nothing tells the runs apart.",
            "warn",
        )
    if signal:
        return answer_from_signal(signal, findings)
    if len(findings.runs) == 1 or not findings.unjudged:
        return Answer("One run", "There is no ranking to be sure of until a second run is added.")
    return Answer(
        "Not known",
        f"The runs' top {findings.cutoff} is {write_share(findings.unjudged)} unjudged, and "
        f"{findings.methods[0].measure} counts those documents as not relevant.",
        "warn",
    )


def answer_from_signal(signal: StopSignal, findings: Findings) -> Answer:
    topics = count_of(len(findings.topics), "topic")
    holds = (
        f"The chance that judging {topics} in full would give much the same ranking is "
        f"{write_share(signal.unjudged.probability)}"
    )
    if not signal.stop:
        return Answer("Not yet", f"{holds}; the goal is {signal.confidence:.0%}.", "warn")
    if holds_on_other_topics(signal, len(findings.topics)):
        return Answer("Yes", f"{holds}, and other topics would agree.", "good")
    if findings.progress.unfinished:
        return Answer("Not yet", f"{holds}, but the topics still to come could change it.", "warn")
    return Answer("Yes, on these topics", f"{holds}. Other topics might not agree.", "good")


def holds_on_other_topics(signal: StopSignal, topic_count: int) -> bool:
    """A handful of topics can agree by luck, and say too little of how topics vary."""
    if signal.topics is None or topic_count < MIN_TOPICS:
        return False
    return signal.topics.probability >= signal.confidence


def answer_cost(campaign: Campaign, cost: Cost | None) -> Answer:
    if cost is None:
        return Answer("…", "The worker is adding it up.")
    # In the most telling unit that has anything to show.
    units = [unit for unit in Campaign.Unit if cost.spent.amount(unit)]
    return Answer(
        write_effort(cost.spent, units[-1], campaign) if units else "Nothing yet", cost.answer
    )


def answer_next_step(findings: Findings, is_paused: bool, past_budget: int = 0) -> Answer:
    """`past_budget` is how many of the waiting topics will not fit into the budget."""
    progress = findings.progress
    is_reliable = answer_reliability(findings).tone == "good"
    if progress.waiting and not is_reliable and not is_paused and progress.budget_allows_next:
        fitting = max(1, progress.waiting - past_budget)
        rest = progress.waiting - fitting
        return Answer(
            count_of(fitting, "more topic" if progress.finished else "topic"),
            f"The first in line is “{shorten(progress.next_query)}”."
            + (f" The budget has no room for the other {rest:,}." if rest else ""),
        )
    if progress.under_way:
        return Answer(
            f"{count_of(progress.under_way, 'topic')} under way",
            "What has been begun should be judged to its target.",
        )
    if progress.waiting and not is_reliable:
        waiting = count_of(progress.waiting, "topic")
        if is_paused:
            return Answer("Nothing, while paused", f"Resume in Settings to open {waiting}.", "warn")
        return Answer("Nothing more fits", f"Raise the budget to open {waiting}.", "warn")
    return answer_after_judging(findings, is_reliable)


def answer_after_judging(findings: Findings, is_reliable: bool) -> Answer:
    if not findings.progress.finished:
        return Answer("No topic is selected", "Choose some on the Topics page.", "warn")
    if late_runs_lag(findings):
        return Answer("A top-up", "Late runs rank documents that nobody has judged. See Runs.")
    if is_reliable:
        return Answer("Nothing more", "Judging can stop: the qrels are ready to export.", "good")
    return Answer(
        "A top-up", "Every topic has met its target. Add judgments where they help most, in Runs."
    )


def late_runs_lag(findings: Findings) -> bool:
    late = [run.unjudged or 0 for run in findings.runs if run.is_late]
    early = [run.unjudged or 0 for run in findings.runs if not run.is_late]
    return bool(late) and max(late) > sum(early) / len(early) + LATE_RUN_GAP
