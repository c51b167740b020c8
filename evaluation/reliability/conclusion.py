"""Whether the ranking of the runs is reliable yet, in one sentence."""

from evaluation.pages.conclusion import Conclusion
from evaluation.results.report import CampaignResults
from qrelay.analysis.planning import MIN_TOPICS
from qrelay.analysis.stopping import StopSignal
from qrelay.wording import count_of


def format_probability(probability: float) -> str:
    """Format a probability as a percentage, never rounded to 0% or 100%."""
    if 0.01 <= probability <= 0.99:
        return f"{probability:.0%}"
    return "over 99%" if probability > 0.5 else "under 1%"


def conclude_reliability(results: CampaignResults) -> Conclusion:
    signal, judged = results.signal, results.judged
    if not judged:
        return Conclusion(
            "Not yet", "Nothing has been judged. Estimates start with the first judgment."
        )
    if not results.relevant:
        return Conclusion(
            "Not yet",
            f"No relevant document was found in {count_of(judged, 'judgment')}, "
            "so the runs cannot be ranked.",
            "warn",
        )
    if signal:
        return conclude_from_signal(signal, results)
    return Conclusion("One run", "There is no ranking until a second run is added.")


def conclude_from_signal(signal: StopSignal, results: CampaignResults) -> Conclusion:
    topics = count_of(len(results.topics), "topic")
    confidence = (
        f"The probability that complete judgments of {topics} would give an equivalent ranking is "
        f"{format_probability(signal.unjudged.probability)}"
    )
    if not signal.stop:
        return Conclusion("Not yet", f"{confidence}. The goal is {signal.confidence:.0%}.", "warn")
    if holds_on_other_topics(results):
        return Conclusion("Yes", f"{confidence}. Other topics would agree.", "good")
    if results.progress.unfinished:
        return Conclusion(
            "Not yet", f"{confidence}. The remaining topics could still change the ranking.", "warn"
        )
    return Conclusion(
        "Yes, on these topics", f"{confidence}. Other topics might not agree.", "good"
    )


def holds_on_other_topics(results: CampaignResults) -> bool:
    """Say whether other topics would give an equivalent ranking."""
    # Too few topics can agree with each other by accident.
    signal = results.signal
    if signal is None or signal.topics is None or len(results.topics) < MIN_TOPICS:
        return False
    return signal.topics.probability >= signal.confidence
