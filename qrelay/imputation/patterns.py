"""A Dirichlet process model of which subtopics a topic's relevant documents cover.

A pattern is the set of subtopics that one document covers. An unjudged relevant document either
repeats the pattern of a judged one, or takes a new one from the base distribution: one subtopic
at random, and each other with a fixed probability. So it may cover a subtopic that no judged
document does.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, softmax

# Documents by subtopics. Every row covers at least one.
Patterns = NDArray[np.bool_]

# A draw approximates the base distribution by this many patterns.
_NEW_PATTERNS = 64
# The grid of the hyperparameters, on which their prior is uniform.
_CONCENTRATIONS, _OVERLAPS = np.meshgrid(np.geomspace(0.25, 32, 22), np.arange(0.025, 1, 0.05))


class PatternPrior(NamedTuple):
    """The hyperparameters that a campaign's topics share."""

    # The weight of the base distribution, in documents.
    concentration: float
    # The probability that a new pattern covers each subtopic besides its first.
    overlap: float


def fit_pattern_prior(topics: Iterable[Patterns]) -> PatternPrior:
    """Estimate the hyperparameters by their posterior means, from each topic's judged patterns."""
    evidence = np.zeros(_OVERLAPS.shape)
    for patterns in topics:
        subtopics = patterns.shape[1]
        evidence += gammaln(_CONCENTRATIONS) - gammaln(_CONCENTRATIONS + len(patterns))
        for pattern, count in zip(*np.unique(patterns, axis=0, return_counts=True), strict=True):
            size = pattern.sum()
            base = (
                size / subtopics * _OVERLAPS ** (size - 1) * (1 - _OVERLAPS) ** (subtopics - size)
            )
            evidence += gammaln(_CONCENTRATIONS * base + count) - gammaln(_CONCENTRATIONS * base)
    posterior = softmax(evidence)
    concentration = np.exp((posterior * np.log(_CONCENTRATIONS)).sum())
    return PatternPrior(float(concentration), float((posterior * _OVERLAPS).sum()))


def draw_patterns(
    judged: Patterns, wanted: NDArray[np.bool_], prior: PatternPrior, rng: np.random.Generator
) -> NDArray[np.bool_]:
    """Draw a pattern for each wanted cell (draws by documents), in the order of those cells."""
    count, subtopics = len(wanted), judged.shape[1]
    seen, repeats = np.unique(judged, axis=0, return_counts=True)
    new = rng.random((count, _NEW_PATTERNS, subtopics)) < prior.overlap
    new |= rng.integers(subtopics, size=(count, _NEW_PATTERNS, 1)) == np.arange(subtopics)
    patterns = np.hstack([np.broadcast_to(seen, (count, *seen.shape)), new])
    shares = np.append(repeats, np.full(_NEW_PATTERNS, prior.concentration / _NEW_PATTERNS))
    bounds = rng.dirichlet(shares, count).cumsum(axis=1)[:, :-1]
    rows, _ = np.nonzero(wanted)
    return patterns[rows, (rng.random((len(rows), 1)) > bounds[rows]).sum(axis=1)]
