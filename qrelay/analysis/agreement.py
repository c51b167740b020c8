"""How far two assessors agree on the documents that both judged."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Agreement(NamedTuple):
    """A figure is None where it is undefined: no documents, or one grade throughout."""

    documents: int
    same_grade: float | None
    kappa: float | None
    # Kappa on relevant-or-not, the only distinction that AP sees.
    binary_kappa: float | None
    alpha: float | None
    grades: list[int]
    # Rows are the first assessor's grades, columns the second's.
    confusion: NDArray[np.int64]


def measure_agreement(
    first: ArrayLike, second: ArrayLike, *, min_grade: int = 1, scale: Sequence[int] = ()
) -> Agreement:
    """Compare two grades for each document. Grades of `scale` get a row even if unused.

    A document that either assessor could not judge (a negative grade) is left out.
    """
    pairs = np.array([first, second], dtype=np.int64)
    pairs = pairs[:, (pairs >= 0).all(axis=0)]
    grades = sorted({*scale, *np.unique(pairs).tolist()})
    confusion = _confusion_table(np.searchsorted(grades, pairs), len(grades))
    documents = pairs.shape[1]
    return Agreement(
        documents=documents,
        same_grade=float(confusion.trace() / documents) if documents else None,
        kappa=cohens_kappa(confusion),
        binary_kappa=cohens_kappa(_confusion_table((pairs >= min_grade).astype(np.intp), 2)),
        alpha=krippendorffs_alpha(confusion),
        grades=grades,
        confusion=confusion,
    )


def cohens_kappa(confusion: NDArray[np.int64]) -> float | None:
    """Agreement beyond chance, counting every disagreement alike (Cohen, 1960)."""
    total = confusion.sum()
    by_chance = confusion.sum(axis=0) @ confusion.sum(axis=1)
    if by_chance == total**2:
        return None
    return float((total * confusion.trace() - by_chance) / (total**2 - by_chance))


def krippendorffs_alpha(confusion: NDArray[np.int64]) -> float | None:
    """Ordinal alpha: two grades are as far apart as the judgments that lie between them."""
    coincidences = confusion + confusion.T
    counts = coincidences.sum(axis=0)
    midranks = np.cumsum(counts) - counts / 2
    distances = np.subtract.outer(midranks, midranks) ** 2
    by_chance = counts @ distances @ counts
    if by_chance == 0:
        return None
    return float(1 - (counts.sum() - 1) * np.sum(coincidences * distances) / by_chance)


def _confusion_table(pairs: NDArray[np.intp], size: int) -> NDArray[np.int64]:
    return np.bincount(pairs[0] * size + pairs[1], minlength=size**2).reshape(size, size)
