"""The features of a topic's documents, from the runs' ranks and any machine labels."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cholesky, lapack

from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH, Pool
from qrelay.data.topic_state import TopicState
from qrelay.parameters import Parameters, Prior

Floats = NDArray[np.floating]

# The kernel goes through this many documents (Nystrom), which keeps its cost linear in the pool.
LANDMARKS = 64
# The knots of a spline in log best rank. It leaves the depths that nobody judged uncertain.
DEPTH_KNOTS = np.log(2.5 ** np.arange(1, 7), dtype=np.float32)
# The columns of the campaign's features, in order. `Layout.columns` says how often each repeats.
LABEL_COLUMNS = ("label", "unlabelled")
RANK_COLUMNS = ("intercept", "unranked", "mean_gain", "best_gain", "log_share", "centrality")


class Layout(NamedTuple):
    """What makes each feature mean the same in every topic of a campaign."""

    parameters: Parameters
    # Runs added later come last in a pool, and are left out until the next fit.
    run_count: int
    # The grades above 0 that are in use, in order. Each has a threshold.
    grades: tuple[int, ...]
    label_mean: float = 0.0
    label_sd: float = 1.0
    # The labels' correlation with the runs over that of reliable labels, from -1 to 1.
    label_agreement: float = 0.0
    # How far the labels replace what the runs say, from 0 to 1.
    label_reliability: float = 0.0

    @classmethod
    def of(cls, topics: Sequence[TopicState], parameters: Parameters) -> Self:
        given = np.unique(np.concatenate([[topics[0].min_grade], *(t.grades for t in topics)]))
        layout = cls(parameters, len(topics[0].pool.ranks), tuple(given[given > 0].tolist()))
        labels, gains = pair_labels_with_gains(topics, parameters)
        if not (len(labels) and np.ptp(labels)):
            return layout._replace(label_mean=float(labels[:1].sum()))
        correlation = np.corrcoef(labels, gains)[0, 1] if np.ptp(gains) else 0.0
        agreement = float(np.clip(correlation / parameters.label_correlation, -1, 1))
        return layout._replace(
            label_mean=float(labels.mean()),
            label_sd=float(labels.std()),
            label_agreement=agreement,
            label_reliability=abs(agreement),
        )

    @property
    def columns(self) -> list[str]:
        """The name of each campaign feature's prior."""
        return [
            *LABEL_COLUMNS,
            *RANK_COLUMNS,
            *["depth"] * len(DEPTH_KNOTS),
            *["run"] * self.run_count,
            *["threshold_gap"] * (len(self.grades) - 1),
        ]


class Features(NamedTuple):
    """A row for each document's latent score, and then one for each grade's threshold."""

    # The design matrix of the campaign's weights (the fixed effects).
    fixed: Floats
    # The design matrix of the topic's weights (the random effects), which are standard normal: a
    # scaled copy of `fixed`, and then the kernel's columns.
    random: Floats

    @classmethod
    def of(cls, topic: TopicState, layout: Layout) -> Self:
        from_ranks, kernel_factor = _describe_pool(topic.pool, layout.run_count, layout.parameters)
        size, levels, topic_sds = len(topic.pool), len(layout.grades), list_priors(layout)[2]
        fixed = np.zeros((size + levels, len(topic_sds)), np.float32)
        first, last = len(LABEL_COLUMNS), len(LABEL_COLUMNS) + from_ranks.shape[1]
        fixed[:size, first:last] = from_ranks
        fixed[size:, last:] = np.tri(levels, levels - 1, -1)
        if topic.machine_labels is not None and np.isfinite(topic.machine_labels).any():
            labels = (topic.machine_labels - layout.label_mean) / layout.label_sd
            fixed[:size, :first] = _describe_labels(labels, kernel_factor)
        random = np.zeros((len(fixed), len(topic_sds) + kernel_factor.shape[1]), np.float32)
        random[:, : len(topic_sds)] = fixed * topic_sds.astype(np.float32)
        random[:size, len(topic_sds) :] = kernel_factor * layout.parameters.kernel_sd
        return cls(fixed, random)


@lru_cache(maxsize=16)
def list_priors(layout: Layout) -> Floats:
    """List the prior mean, campaign sd and topic sd (rows) of each campaign feature (columns)."""
    parameters, reliability = layout.parameters, layout.label_reliability
    priors = {
        name: [prior.mean, prior.campaign_sd, prior.topic_sd]
        for name, prior in parameters
        if isinstance(prior, Prior)
    }
    kept = 1 - parameters.label_takeover * reliability
    for name in ("mean_gain", "best_gain", "log_share", "centrality", "depth", "run"):
        priors[name] = np.multiply(priors[name], [kept, kept, 1]).tolist()
    # Even labels that agree with the runs may be useless: a weight of 0 is two sd away.
    weight, topic_sd = parameters.label_weight, parameters.label_topic_sd
    priors["label"] = [weight * layout.label_agreement, weight / 2, topic_sd * reliability]
    priors["unranked"] = priors["unlabelled"] = [0, *priors["intercept"][1:]]
    return np.array([priors[name] for name in layout.columns]).T


def pair_labels_with_gains(topics: Sequence[TopicState], parameters: Parameters) -> Floats:
    """List the labelled documents' machine labels and mean gains, as two rows."""
    pairs = [np.empty((2, 0))]
    for topic in topics:
        if topic.machine_labels is not None:
            gains = _compute_gains(topic.pool.ranks, parameters.rank_offset).mean(axis=0)
            pairs.append(np.stack([topic.machine_labels, gains]))
    every = np.hstack(pairs)
    return every[:, np.isfinite(every[0])]


def _compute_gains(ranks: NDArray[np.uint16], offset: float) -> Floats:
    gains = np.append(0, (1 + offset) / (np.arange(1, DEEPEST_RANK + 1) + offset))
    return gains.astype(np.float32).take(ranks)


@lru_cache(maxsize=64)
def _describe_pool(pool: Pool, run_count: int, parameters: Parameters) -> tuple[Floats, Floats]:
    """Compute the campaign features that come from the ranks, and the kernel's factor."""
    ranks = pool.ranks[:run_count].T
    gains = _compute_gains(ranks, parameters.rank_offset)
    mean_gain = gains.mean(axis=1)
    best_rank = ranks.min(axis=1, where=ranks > 0, initial=DEEPEST_RANK)
    # A run counts as retrieving a document in full down to the usual depth, and less below it.
    retrieved = np.append(0, np.minimum(1, DEFAULT_DEPTH / np.arange(1, DEEPEST_RANK + 1)))
    share = retrieved.astype(np.float32).take(ranks).mean(axis=1)
    norms = np.sqrt(dot_rows(gains, gains) / run_count + 1e-9)
    vectors = gains / (run_count**0.5 * norms**parameters.norm_exponent)[:, None]
    # Each is shifted and scaled to lie about 0, so that their weights are nearly independent.
    columns = [
        np.ones_like(mean_gain),
        share == 0,
        3 * mean_gain - 0.6,
        2 * gains.max(axis=1) - 1,
        np.log(share + 0.001) / 2 + 0.6,
        5 * _measure_centrality(gains),
        np.maximum(0, np.log(best_rank)[:, None] - DEPTH_KNOTS) * (share > 0)[:, None],
        vectors,
    ]
    return np.column_stack(columns), _factor_kernel(vectors, mean_gain, parameters.kernel_decay)


def _measure_centrality(gains: Floats) -> Floats:
    """Measure how far each document's runs agree with the other runs on this topic."""
    directions = gains / (np.linalg.norm(gains, axis=0) + 1e-6)
    mean_cosines = directions.mean(axis=1) @ directions
    return gains @ (mean_cosines - mean_cosines.mean()) / (gains.sum(axis=1) + 1e-6)


def _factor_kernel(vectors: Floats, mean_gain: Floats, decay: float) -> Floats:
    """Compute rows whose inner products are the kernel. Landmarks thin out down the pool."""
    if not len(vectors):
        return np.empty((0, 0), np.float32)
    steps = np.arange(min(LANDMARKS, len(vectors)))
    places = steps + (len(vectors) - len(steps)) * (steps / len(steps)) ** 4
    landmarks = np.argsort(-mean_gain, kind="stable")[places.astype(int)]
    squares = dot_rows(vectors, vectors)
    distances = squares[:, None] + squares[landmarks] - 2 * vectors @ vectors[landmarks].T
    kernel = np.exp(-decay * distances)
    root = cholesky(kernel[landmarks] + 0.01 * np.eye(len(steps), dtype=np.float32))
    return kernel @ lapack.strtri(root)[0]


def _describe_labels(labels: Floats, kernel_factor: Floats) -> Floats:
    """Compute the label columns. Labels are noisy, so each is added to its neighbours' mean."""
    is_given = np.isfinite(labels)
    labels = np.where(is_given, labels, 0).astype(np.float32)
    totals, counts = (kernel_factor @ (each @ kernel_factor) for each in (labels, is_given))
    return np.column_stack([labels + totals / (np.abs(counts) + 0.5), ~is_given])


def dot_rows(first: Floats, second: Floats) -> Floats:
    return np.einsum("ij,ij->i", first, second)


def to_single(values: Floats) -> Floats:
    """Convert to single precision. Negligible values become 0, as subnormals slow products."""
    return values.astype(np.float32) * (np.abs(values) > 1e-12)
