"""Each document's features, from the runs' ranks and the machine labels, and their priors.

The priors are in probits. Those of the runs' features maximise the marginal likelihood of samples
of judgments from six TREC tracks; docs/methods/adaptive.md says how.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, lapack

from qrelay.data.pools import DEEPEST_RANK, Pool
from qrelay.data.topic_state import TopicState

Floats = NDArray[np.floating]


class Prior(NamedTuple):
    """The normal prior on a feature's weight, with its variation between campaigns and topics."""

    mean: float
    campaign_sd: float
    topic_sd: float


# With a mean of 0, labels have no effect until judgments support them.
LABEL_PRIOR = Prior(0.0, 0.9, 0.6)
# Fully reliable labels shrink the runs' features by this share.
LABEL_SHRINKAGE = 0.35
# Labels are noisy, so each is smoothed with similar documents' labels, less the topic's mean.
NEIGHBOUR_LABELS, TOPIC_LABELS = 1.4, -0.8
SUMMARY_PRIORS = (
    Prior(-0.66, 0.81, 0.82),  # constant
    Prior(1.81, 0.41, 0.0),  # mean gain
    Prior(0.08, 0.56, 0.18),  # best gain
    Prior(0.99, 0.46, 0.0),  # log of the share of runs that retrieve the document
)
RUN_PRIOR = Prior(0.0, 1.61, 1.82)
# Documents that the same runs retrieve are relevant together: a squared-exponential kernel.
NEIGHBOUR_SD = 0.87
NEIGHBOUR_DECAY = 5.6
# Landmarks of that kernel's Nystrom approximation, which keeps its cost linear in the pool.
LANDMARKS = 128

# A gain halves by rank 14. Presence starts to fade past rank 100. Rank 0 means not retrieved.
_RANKS = np.arange(1, DEEPEST_RANK + 1)
_GAINS = np.append(0, 13 / (_RANKS + 12)).astype(np.float32)
_PRESENCE = np.append(0, np.minimum(1, 100 / _RANKS)).astype(np.float32)


class FeatureScales(NamedTuple):
    """The constants that standardise features in the same way for every topic."""

    # Runs added later come last in a pool, and are left out until the next fit.
    run_count: int
    label_mean: float
    label_sd: float
    # How well the labels predict the judgments, from 0 to 1.
    label_reliability: float = 0.0

    @classmethod
    def of(cls, topics: Sequence[TopicState]) -> Self:
        given = [topic.machine_labels for topic in topics if topic.machine_labels is not None]
        labels = np.concatenate([[], *given])
        labels = labels[np.isfinite(labels)] if np.isfinite(labels).any() else np.zeros(1)
        return cls(len(topics[0].pool.ranks), labels.mean(), labels.std() or 1)


class Features(NamedTuple):
    """The design matrices of one topic, with a row for each document."""

    # Columns that take the campaign's weights.
    shared: Floats
    # Columns that take the topic's own weights, which are standard normal.
    own: Floats
    # Of the topic's machine labels, if it has any.
    label_reliability: float = 0.0

    @classmethod
    def of(cls, topic: TopicState, scales: FeatureScales) -> Self:
        shared, own, _ = _compute_rank_features(topic.pool, scales.run_count)
        if topic.machine_labels is None:
            return cls(shared, own)
        width = shared.shape[1]
        labels = (topic.machine_labels - scales.label_mean) / scales.label_sd
        shrink = 1 - LABEL_SHRINKAGE * scales.label_reliability
        shared, own = shared * shrink, np.hstack([own[:, :width] * shrink, own[:, width:]])
        shared[:, 0] = _smooth_labels(labels, own[:, width:])
        own[:, 0] = shared[:, 0] * LABEL_PRIOR.topic_sd * scales.label_reliability
        return cls(shared, own, scales.label_reliability)


def priors(run_count: int) -> Floats:
    """Tabulate the priors, as the three fields of `Prior` by shared features."""
    return np.array([LABEL_PRIOR, *SUMMARY_PRIORS, *[RUN_PRIOR] * run_count]).T


@lru_cache(maxsize=64)
def _compute_rank_features(pool: Pool, run_count: int) -> Features:
    """Compute the features of the ranks. The first column, the machine label's, is left at 0."""
    ranks = pool.ranks[:run_count].T
    gains = _GAINS.take(ranks)
    fused = gains.mean(axis=1)
    # Each is shifted and scaled to lie about 0, so that their weights are nearly independent.
    summary = [
        np.ones_like(fused),
        3 * fused - 0.6,
        2 * gains.max(axis=1) - 1,
        np.log(_PRESENCE.take(ranks).mean(axis=1) + 0.001) / 2 + 0.6,
    ]
    # Halfway to unit length, so that it also matters which runs retrieve a low-ranked document.
    length = np.sqrt(np.einsum("dr,dr->d", gains, gains) / run_count + 1e-9)
    profiles = gains / np.sqrt(run_count * length)[:, None]
    shared = np.column_stack([np.zeros_like(fused), *summary, profiles])
    linear = shared * priors(run_count)[2].astype(np.float32)
    return Features(shared, np.hstack([linear, _compute_kernel_features(profiles, fused)]))


def _compute_kernel_features(profiles: Floats, fused: Floats) -> Floats:
    """Compute Nystrom features of the neighbour kernel, with more landmarks near the top."""
    if not len(fused):
        return np.empty((0, 0), np.float32)
    steps = np.arange(min(LANDMARKS, len(fused)))
    places = steps + (len(fused) - len(steps)) * (steps / len(steps)) ** 4
    landmarks = np.argsort(-fused, kind="stable")[places.astype(int)]
    squares = np.einsum("dr,dr->d", profiles, profiles)
    distances = squares[:, None] + squares[landmarks] - 2 * profiles @ profiles[landmarks].T
    kernel = np.exp(-NEIGHBOUR_DECAY * distances)
    root = cholesky(kernel[landmarks] + 0.01 * np.eye(len(steps), dtype=np.float32))
    return kernel @ (NEIGHBOUR_SD * lapack.strtri(root)[0])


def _smooth_labels(labels: Floats, neighbours: Floats) -> Floats:
    given = np.isfinite(labels)
    labels = np.where(given, labels, 0).astype(np.float32)
    nearby = neighbours @ (labels @ neighbours) / (np.abs(neighbours @ (given @ neighbours)) + 0.5)
    return labels + NEIGHBOUR_LABELS * nearby + TOPIC_LABELS * labels.sum() / max(given.sum(), 1)
