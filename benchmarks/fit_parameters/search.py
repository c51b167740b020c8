"""Choosing constants with each track left out in turn."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import numpy as np

T = TypeVar("T")
# The name of the track that a fit leaves out, or None for the fit to all of them.
Fold = str | None


def keep(by_track: Iterable[tuple[str, T]], fold: Fold) -> list[T]:
    """List what belongs to the tracks that a fold keeps."""
    return [each for name, each in by_track if name != fold]


def choose(losses: Mapping[float, list[tuple[str, float]]], fold: Fold) -> float:
    """Choose the candidate value with the least mean loss on the fold's tracks."""
    return min(losses, key=lambda value: float(np.mean(keep(losses[value], fold))))
