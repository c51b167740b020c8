"""Whether the ranking of the runs is reliable yet, in one sentence."""

from evaluation.pages.conclusion import Conclusion
from evaluation.results.report import CampaignResults
from qrelay.analysis.planning import MIN_TOPICS
from qrelay.analysis.stopping import StopSignal
from qrelay.wording import count_of


def format_probability(share: float) -> str:
    """Never rounded to all or nothing: no estimate is quite certain."""
    if 0.01 <= share <= 0.99:
        return f"{share:.0%}"
    return "over 99%" if share > 0.5 else "under 1%"


def conclude_reliability(results: CampaignResults) -> Conclusion:
    signal, judged = results.signal, results.judged
    if not judged:
        return Conclusion(
            "Not yet", "Nothing has been judged. Estimates start with the first grade."
        )
    if not results.relevant:
        return Conclusion(
            "Not yet",
            f"Nothing relevant has turned up in {count_of(judged, 'judgment')}, "
            "so nothing tells the runs apart.",
            "warn",
        )
    if signal:
        return conclude_from_signal(signal, results)
    if len(results.runs) == 1 or not results.unjudged:
        return Conclusion(
            "One run", "There is no ranking to be sure of until a second run is added."
        )
    return Conclusion(
        "Not known",
        f"The runs' top {results.cutoff} is {format_probability(results.unjudged)} unjudged, and "
        f"{results.methods[0].measure} counts those documents as not relevant.",
        "warn",
    )


def conclude_from_signal(signal: StopSignal, results: CampaignResults) -> Conclusion:
    topics = count_of(len(results.topics), "topic")
    holds = (
        f"The chance that judging {topics} in full would give much the same ranking is "
        f"{format_probability(signal.unjudged.probability)}"
    )
    if not signal.stop:
        return Conclusion("Not yet", f"{holds}; the goal is {signal.confidence:.0%}.", "warn")
    if holds_on_other_topics(signal, len(results.topics)):
        return Conclusion("Yes", f"{holds}, and other topics would agree.", "good")
    if results.progress.unfinished:
        return Conclusion(
            "Not yet", f"{holds}, but the topics still to come could change it.", "warn"
        )
    return Conclusion("Yes, on these topics", f"{holds}. Other topics might not agree.", "good")


def holds_on_other_topics(signal: StopSignal, topic_count: int) -> bool:
    """A handful of topics can agree by luck, and say too little of how topics vary."""
    if signal.topics is None or topic_count < MIN_TOPICS:
        return False
    return signal.topics.probability >= signal.confidence
