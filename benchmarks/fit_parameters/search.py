"""Choosing constants with each track left out in turn."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np
from scipy.stats import sem

T = TypeVar("T")
# The name of the track that a fit leaves out, or None for the fit to all of them.
Fold = str | None


def keep(by_track: Iterable[tuple[str, T]], fold: Fold) -> list[T]:
    """List what belongs to the tracks that a fold keeps."""
    return [each for name, each in by_track if name != fold]


def choose(losses: Mapping[float, list[tuple[str, float]]], fold: Fold) -> float:
    """Choose the candidate value with the least mean loss on the fold's tracks."""
    return min(losses, key=lambda value: float(np.mean(keep(losses[value], fold))))


def choose_if_clear(
    losses: Mapping[float, list[tuple[str, float]]], fold: Fold, start: float
) -> float:
    """Choose as `choose` does, but keep `start` unless it is over two standard errors worse."""
    best = choose(losses, fold)
    gains = np.subtract(keep(losses[start], fold), keep(losses[best], fold))
    return best if gains.mean() > 2 * sem(gains) else start
