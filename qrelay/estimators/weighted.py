"""Scores on one topic when each judged document stands for several (Horvitz and Thompson).

With a mass of 1 for every document they are trec_eval's. Nothing is clipped.
"""

import numpy as np
from numpy.typing import NDArray

from qrelay.errors import InputError
from qrelay.measures import parse_measure

Floats = NDArray[np.float64]


def score_weighted(
    measure: str,
    ranks: NDArray[np.integer],
    grades: NDArray[np.integer],
    min_grade: int,
    mass: Floats,
) -> Floats:
    """`ranks` is runs by judged documents, with 0 where a run lacks one.

    `mass` holds each document's 1/pi, or rows of them; the result has a score for each run, or
    as many rows.
    """
    parsed = parse_measure(measure)
    places = np.where((ranks > 0) & (ranks <= (parsed.cutoff or np.inf)), ranks, np.inf)
    relevant = mass * (grades >= (parsed.rel or min_grade))
    if parsed.name == "AP":
        found = (precisions(places, relevant) * relevant[..., None, :]).sum(axis=-1)
        return _divide(found, relevant.sum(axis=-1))
    if parsed.name == "P" and parsed.cutoff:
        return relevant @ np.isfinite(places).T / parsed.cutoff
    if parsed.name == "Rprec":
        cutoff = np.floor(relevant.sum(axis=-1) + 0.5)
        within = places <= cutoff[..., None, None]
        return _divide((within * relevant[..., None, :]).sum(axis=-1), cutoff)
    if parsed.name == "nDCG":
        gained = (mass * grades) @ (1 / np.log2(places + 1)).T
        return _divide(gained, _ideal_dcg(grades, mass, parsed.cutoff))
    raise InputError(
        f"{measure} cannot be estimated from partial judgments. Use AP, P@k, Rprec or nDCG@k."
    )


def precisions(places: Floats, mass: Floats) -> Floats:
    """Precision at each document of each run. The document itself counts 1, whatever its mass."""
    order = places.argsort(axis=1)
    listed = mass[..., order]
    above = listed.cumsum(axis=-1) - listed
    return (1 + above[..., np.arange(len(order))[:, None], order.argsort(axis=1)]) / places


def _ideal_dcg(grades: NDArray[np.integer], mass: Floats, cutoff: int | None) -> Floats:
    """A grade is the number of levels that it reaches, so this is a sum over levels."""
    counts = mass @ (grades[:, None] > np.arange(grades.max(initial=0)))
    lengths = np.arange((cutoff or int(counts.max(initial=0)) + 1) + 1)
    best = np.append(0, np.cumsum(1 / np.log2(lengths[1:] + 1)))
    return np.interp(counts, lengths, best).sum(axis=-1)


def _divide(scores: Floats, totals: Floats) -> Floats:
    return scores / np.where(totals > 0, totals, 1)[..., None]
