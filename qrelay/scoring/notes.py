"""The notes that come with scores: what was missing, and what the scores cannot be trusted for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice
from math import ceil

from qrelay.data.ids import decode_ids
from qrelay.data.qrels import UNJUDGED, Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.measures import Measure
from qrelay.scoring.results import Results
from qrelay.wording import count_of, name_some

# The ranks over which unjudged documents are counted.
TOP_RANKS = 10
# They are counted on a sample of the topics, so that plain scoring is not slowed.
SAMPLED_TOPICS = 25
# From `python -m benchmarks.releases`.
UNJUDGED_LIMIT = 0.25
NO_POOL_NOTE = (
    "Each run was estimated alone, with the judged documents as the pool. For better estimates, "
    "and scores that are comparable, name the runs that the judgments were chosen for with --pool."
)


def describe_qrels(qrels: Qrels) -> list[str]:
    return [f"Judgments: {note}" for note in qrels.notes]


def describe_inferred(qrels: Qrels, measures: Iterable[Measure]) -> Iterator[str]:
    """Count the inferred grades of completed qrels, and state the minimum grade that was used."""
    if not qrels.inferred:
        return
    total, judged = qrels.with_inferred().count_grades(), qrels.count_grades()
    note = f"Judgments: Inferred, not judged by people: {total - judged:,} of {total:,} grades."
    # A campaign's subtopic qrels are binary, whatever its minimum grade.
    if qrels.kind != QrelsKind.SUBTOPICS:
        grades = " or ".join(map(str, sorted({measure.min_grade for measure in measures})))
        note += (
            f" Scored with minimum relevant grade {grades}. The file does not state the "
            "campaign's, so check that --min-grade matches it."
        )
    yield note


def describe_run(run: Run, topics: Collection[str], skip_omitted: bool = False) -> list[str]:
    """List what the run's reader assumed, and the judged topics that the run omits."""
    run.require_shared_topic(topics, "the judgments")
    answered = set(run.topics)
    if not (omitted := [topic for topic in topics if topic not in answered]):
        return list(run.notes)
    fate = "left out" if skip_omitted else "scored 0"
    listed = f"{count_of(len(omitted), 'judged topic')} ({name_some(omitted)})"
    return [*run.notes, f"Missing, and {fate}: {listed}."]


def measure_unjudged_share(run: Run, qrels: Qrels) -> float:
    """Estimate the share of the run's top-ranked documents that have no grade."""
    step = ceil(len(qrels.grades) / SAMPLED_TOPICS)
    grades = [
        judged.get(document, UNJUDGED)
        for topic, judged in islice(qrels.grades.items(), 0, None, step)
        for document in decode_ids(run.documents[run.rows(topic)][:TOP_RANKS])
    ]
    return grades.count(UNJUDGED) / max(len(grades), 1)


def warn_of_unjudged(qrels: Qrels, shares: Iterable[float]) -> Iterator[str]:
    """Warn if the qrels leave much of a typical run's top ranks unjudged."""
    # The lower median, since importing a library's would add 2% to the time of plain scoring.
    ordered = sorted(shares) or [0]
    share = ordered[(len(ordered) - 1) // 2]
    # Qrels that list only relevant documents do not tell unjudged from not relevant.
    if share > UNJUDGED_LIMIT and any(0 in by.values() for by in qrels.grades.values()):
        yield (
            f"About {share:.0%} of a typical run's top {TOP_RANKS} is unjudged and counts as not "
            "relevant, which biases the scores. If the qrels are from a qrelay campaign, score "
            "with its release or its completed qrels. Otherwise add --estimator model, and name "
            "the track's runs with --pool."
        )


def explain_estimators(estimators: Mapping[str, Mapping[str, str]]) -> Iterator[str]:
    """Name a release's measures that are statAP's, and warn if one mixes it with the model."""
    used = dict.fromkeys(pair for by in estimators.values() for pair in by.items())
    if not (sampled := [measure for measure, estimator in used if estimator == "statap"]):
        return
    note = f"The campaign's own runs have statAP's published scores by {', '.join(sampled)}."
    if any(estimator == "model" for _, estimator in used):
        note += " The other scores are the relevance model's."
    if any((measure, "model") in used for measure in sampled):
        note += " To compare all runs by one estimator, add --estimator model."
    yield note


def explain_scores_above_one(results: Results) -> Iterator[str]:
    """Explain statAP's means above 1, if there are any."""
    if results.estimator != "statap":
        return
    # Rounding can take a perfect score just past 1.
    if any(mean > 1 + 1e-9 for by in results.means.values() for mean in by.values()):
        yield (
            "A statAP estimate can exceed 1, because a sampled document counts as 1 / its "
            "inclusion probability, which can be many documents at one rank. For P@k and nDCG@k, "
            "prefer the relevance model: score with a campaign's release, or add --estimator model."
        )
