"""Inter-assessor agreement on the documents that two assessors both judged."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Agreement(NamedTuple):
    """Agreement statistics for two assessors.

    A statistic is None where it is undefined: with no documents, or with only one grade.
    """

    documents: int
    same_grade: float | None
    kappa: float | None
    # Kappa on binary relevance, which is all that AP depends on.
    binary_kappa: float | None
    alpha: float | None
    grades: list[int]
    # Rows are the first assessor's grades, columns the second's.
    confusion: NDArray[np.int64]


def measure_agreement(
    first: Iterable[int | None],
    second: Iterable[int | None],
    *,
    min_grade: int = 1,
    scale: Sequence[int] = (),
) -> Agreement:
    """Compare two assessors' grades for the same documents.

    Documents that either assessor could not judge (None) are excluded. Every grade in
    `scale` gets a row and a column of the confusion matrix, even if it is unused.
    """
    graded = [pair for pair in zip(first, second, strict=True) if None not in pair]
    pairs = np.array(graded, dtype=np.int64).reshape(-1, 2).T
    grades = sorted({*scale, *np.unique(pairs).tolist()})
    confusion = _build_confusion_matrix(np.searchsorted(grades, pairs), len(grades))
    documents = pairs.shape[1]
    return Agreement(
        documents=documents,
        same_grade=float(confusion.trace() / documents) if documents else None,
        kappa=cohens_kappa(confusion),
        binary_kappa=cohens_kappa(_build_confusion_matrix((pairs >= min_grade).astype(np.intp), 2)),
        alpha=krippendorffs_alpha(confusion),
        grades=grades,
        confusion=confusion,
    )


def cohens_kappa(confusion: NDArray[np.int64]) -> float | None:
    """Compute unweighted kappa, the agreement corrected for chance (Cohen, 1960)."""
    expected = confusion.sum(axis=0) @ confusion.sum(axis=1)
    return _correct_for_chance(int(confusion.sum()), int(confusion.trace()), int(expected))


def kappa_of_labels(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Compute Cohen's kappa of nominal labels, which may be too many for a confusion matrix."""
    agreed = sum(one == other for one, other in zip(first, second, strict=True))
    counts = Counter(second)
    return _correct_for_chance(len(first), agreed, sum(counts[label] for label in first))


def _correct_for_chance(total: int, agreed: int, expected: int) -> float | None:
    """Compute kappa from counts. `expected` is the sum of the products of the marginal counts."""
    return None if expected == total**2 else (total * agreed - expected) / (total**2 - expected)


def krippendorffs_alpha(confusion: NDArray[np.int64]) -> float | None:
    """Compute Krippendorff's alpha with the ordinal distance metric."""
    coincidences = confusion + confusion.T
    counts = coincidences.sum(axis=0)
    midranks = np.cumsum(counts) - counts / 2
    distances = np.subtract.outer(midranks, midranks) ** 2
    expected = counts @ distances @ counts
    if expected == 0:
        return None
    return float(1 - (counts.sum() - 1) * np.sum(coincidences * distances) / expected)


def _build_confusion_matrix(pairs: NDArray[np.intp], size: int) -> NDArray[np.int64]:
    return np.bincount(pairs[0] * size + pairs[1], minlength=size**2).reshape(size, size)
