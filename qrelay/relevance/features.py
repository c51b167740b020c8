"""What the runs and the machine labels say of each document before anyone judges it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from qrelay.evidence import Evidence
from qrelay.pools import Pool

Floats = NDArray[np.floating]


class Prior(NamedTuple):
    """A feature's weight, in probits: its mean, and how far campaigns and topics stray."""

    mean: float
    campaign_sd: float
    topic_sd: float


SUMMARY_PRIORS = (
    Prior(-1.0, 0.45, 0.55),  # constant
    Prior(0.9, 0.45, 0.18),  # log of the fused gain
    Prior(0.2, 0.45, 0.18),  # fused gain
    Prior(0.9, 0.6, 0.3),  # position in the fused order
    Prior(0.0, 0.9, 0.24),  # machine label
)
GAIN_PRIOR = Prior(0.0, 1.4, 1.6)
DIRECTION_PRIOR = Prior(0.0, 0.85, 0.8)
NEIGHBOUR_SD = 1.0
NEIGHBOUR_DECAY = 2.3


class Scales(NamedTuple):
    """What puts all topics' features on one scale."""

    # Near-identical runs share one run's weight. The weights sum to 1.
    run_weights: Floats
    # The machine labels' mean and standard deviation.
    label_scale: Floats

    @classmethod
    def of(cls, topics: Sequence[Evidence]) -> Self:
        return cls(_weigh_runs([topic.pool for topic in topics]), _scale_labels(topics))


class Features(NamedTuple):
    """A row for each document."""

    linear: Floats
    # Which runs retrieve the document, as a unit vector.
    direction: Floats

    @classmethod
    def of(cls, topic: Evidence, scales: Scales) -> Self:
        # Runs added since the scales were set come last, and have no weight yet.
        weights = scales.run_weights
        gains = _gains(topic.pool)[: len(weights)].T
        fused = gains @ weights
        position = np.searchsorted(np.sort(-fused), -fused)
        weighted = gains * np.sqrt(weights)
        direction = weighted / np.maximum(np.linalg.norm(weighted, axis=1, keepdims=True), 1e-9)
        summary = [
            np.ones(len(fused)),
            (np.log(fused + 0.001) + 3) / 1.5,
            3 * fused,
            -np.log1p(position / 100),
            _standard_labels(topic, scales),
        ]
        return cls(np.column_stack([*summary, weighted, direction]), direction)

    def rows(self, documents: NDArray[np.intp]) -> "Features":
        return Features(self.linear[documents], self.direction[documents])

    def kernel(self, other: "Features") -> Floats:
        """How a topic's own departures from the campaign covary between documents."""
        topic_sd = priors(self.direction.shape[1])[2]
        alike = np.exp(NEIGHBOUR_DECAY * (self.direction @ other.direction.T - 1))
        return self.linear @ (other.linear * topic_sd**2).T + NEIGHBOUR_SD**2 * alike

    def kernel_diagonal(self) -> Floats:
        return self.linear**2 @ priors(self.direction.shape[1])[2] ** 2 + NEIGHBOUR_SD**2


def priors(run_count: int) -> Floats:
    """The three fields of `Prior`, by features."""
    return np.array([*SUMMARY_PRIORS, *[GAIN_PRIOR] * run_count, *[DIRECTION_PRIOR] * run_count]).T


def _gains(pool: Pool) -> Floats:
    """Runs by documents: 1 at rank 1, falling to 0 at three times the pool's depth."""
    reach = 3 * pool.depth
    by_rank = np.log(reach / np.arange(1, reach + 1)) / np.log(reach)
    return np.append(0, by_rank).take(pool.ranks, mode="clip")


def _weigh_runs(pools: Sequence[Pool]) -> Floats:
    overlap = np.sum([gains @ gains.T for gains in map(_gains, pools)], axis=0)
    length = np.sqrt(np.maximum(overlap.diagonal(), 1e-9))
    copies = np.maximum(((overlap / np.outer(length, length)) ** 4).sum(axis=1), 1)
    return (1 / copies) / (1 / copies).sum()


def _scale_labels(topics: Sequence[Evidence]) -> Floats:
    given = [topic.machine_labels for topic in topics if topic.machine_labels is not None]
    labels = np.concatenate([[], *given])
    labels = labels[np.isfinite(labels)]
    return np.array([labels.mean(), labels.std() or 1] if len(labels) else [0.0, 1.0])


def _standard_labels(topic: Evidence, scales: Scales) -> Floats:
    if topic.machine_labels is None:
        return np.zeros(len(topic.pool))
    mean, spread = scales.label_scale
    return np.nan_to_num((topic.machine_labels - mean) / spread, posinf=0, neginf=0)
