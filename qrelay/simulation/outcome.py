"""How close a replayed campaign came to the fully judged scores."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from qrelay.analysis.correlation import kendall_tau, tau_ap
from qrelay.errors import InputError
from qrelay.estimators import ESTIMATORS
from qrelay.measures import parse_measure
from qrelay.measures.inputs.matches import Floats
from qrelay.simulation.replay import replay
from qrelay.simulation.track import Track
from qrelay.strategies import STRATEGIES

# A score this near to an interval is inside it but for rounding.
ROUNDING = 1e-6


class Accuracy(NamedTuple):
    """The error of the estimated scores and ranking, against the fully judged ones."""

    # A single run has no ranking.
    tau: float | None
    tau_ap: float | None
    rmse: float
    bias: float
    # The share of runs whose interval contains the true score.
    coverage: float
    half_width: float


class Outcome(NamedTuple):
    """The estimates that one strategy and budget gave, beside the true scores."""

    strategy: str
    budget: int
    estimator: str
    # Each has an entry for each run of the track.
    estimate: Floats
    low: Floats
    high: Floats
    truth: Floats
    # Topic and document, in the order of judging.
    judged: list[tuple[str, str]]

    def accuracy(self, runs: slice = slice(None)) -> Accuracy:
        estimate, low, high, truth = np.array(self._columns())[:, runs]
        errors = estimate - truth
        # Rounded, so that runs which tie are not ordered by the last bits of a sum.
        ranked = estimate.round(12), truth.round(12)
        return Accuracy(
            tau=float(kendall_tau(*ranked)) if len(truth) > 1 else None,
            tau_ap=tau_ap(*ranked) if len(truth) > 1 else None,
            rmse=float(np.sqrt(np.mean(errors**2))),
            bias=float(errors.mean()),
            coverage=float(np.mean((low - ROUNDING <= truth) & (truth <= high + ROUNDING))),
            half_width=float(np.mean(high - low) / 2),
        )

    def to_json(self, track: Track, *, trace: bool = False) -> dict[str, Any]:
        rows = np.transpose(self._columns()).tolist()
        runs = [dict(zip(("estimate", "low", "high", "truth"), row, strict=True)) for row in rows]
        result: dict[str, Any] = {
            "strategy": self.strategy,
            "budget": self.budget,
            "estimator": self.estimator,
            "judgments": len(self.judged),
            **self.accuracy()._asdict(),
            "runs": dict(zip(track.run_names, runs, strict=True)),
        }
        if track.held_out:
            result["held_out"] = self.accuracy(slice(-track.held_out, None))._asdict()
        if trace:
            result["judged"] = self.judged
        return result

    def _columns(self) -> list[Floats]:
        return [self.estimate, self.low, self.high, self.truth]


def simulate(
    track: Track,
    strategy: str,
    budget: int,
    *,
    measure: str = "AP",
    estimator: str | None = None,
    seed: int = 0,
    on_topic: Callable[[], object] = lambda: None,
) -> Outcome:
    """Replay a campaign and score it, with the strategy's own estimator unless one is named.

    The picks are aimed at the measure, or at AP if the relevance model cannot estimate it.
    """
    estimator = estimator or STRATEGIES[strategy].estimators[0]
    if estimator == "statap" and estimator not in STRATEGIES[strategy].estimators:
        raise InputError(f"statAP needs a sample, and {strategy} draws none. Choose another.")
    share = len(track.topics) / track.topic_count
    truth = share * ESTIMATORS["judged"].estimate(track.topics, measure).value
    aim = measure if parse_measure(measure).definition.supports("expected") else "AP"
    topics = replay(track, STRATEGIES[strategy], budget, measure=aim, seed=seed, on_topic=on_topic)
    found = ESTIMATORS[estimator].estimate(topics, measure)
    value, low, high = share * found.value, share * found.low, share * found.high
    judged = [(topic.topic, topic.pool.documents[d]) for topic in topics for d in topic.asked]
    return Outcome(strategy, budget, estimator, value, low, high, truth, judged)
