"""A heat map of pairwise confidence: the probability that one run is better than another."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.charts.plot import Plot, abbreviate

CELL = 30
MAX_SIDE = 420
TOP = 20
MAX_RUN_LABELS = 10
# With more runs than this, a cell is too small for its label.
MAX_CELL_LABELS = 12


class Shade(NamedTuple):
    """The opacity of the cells whose probability is at least `lower_bound`."""

    label: str
    lower_bound: float
    opacity: float


SHADES = (Shade("below 80%", 0, 0.1), Shade("80 to 95%", 0.8, 0.38), Shade("above 95%", 0.95, 1))


class RunLabel(NamedTuple):
    """A run's rank and name, at the offset of its row and column."""

    rank: int
    name: str
    offset: float


class CellLabel(NamedTuple):
    """The probability printed in one cell."""

    text: str
    x: float
    y: float
    is_on_dark: bool


@dataclass
class PairsPlot(Plot):
    """The upper triangle of the matrix of P(row is better than column), best run first."""

    names: Sequence[str]
    probabilities: NDArray[np.float64]

    kind = "pairs"
    margins = (140, 16)

    @property
    def side(self) -> int:
        return min(MAX_SIDE, CELL * len(self.names))

    @property
    def height(self) -> int:
        return TOP + self.side + 32

    @property
    def labels(self) -> list[RunLabel]:
        count = len(self.names)
        step = 1 if count <= MAX_CELL_LABELS else -(-count // MAX_RUN_LABELS)
        return [
            RunLabel(row + 1, abbreviate(self.names[row], 14), self.centre(row))
            for row in range(0, count, step)
        ]

    @property
    def layers(self) -> list[tuple[Shade, str, int]]:
        """Each shade with its SVG path and its legend's offset. One path holds many cells."""
        levels = (
            np.searchsorted([shade.lower_bound for shade in SHADES], self.probabilities, "right")
            - 1
        )
        paths = [""] * len(SHADES)
        for row, cells in enumerate(levels.tolist()):
            column = row + 1
            for level, stretch in groupby(cells[column:]):
                length = len(list(stretch))
                paths[level] += f"M{column} {row}h{length}v1h-{length}z"
                column += length
        return list(zip(SHADES, paths, (-120, -20, 80), strict=True))

    @property
    def cell_labels(self) -> list[CellLabel]:
        if len(self.names) > MAX_CELL_LABELS:
            return []
        return [
            CellLabel(
                # An estimate is never shown as 100%.
                f"{min(probability, 0.99) * 100:.0f}",
                self.centre(column),
                self.centre(row),
                float(probability) >= SHADES[-1].lower_bound,
            )
            for (row, column), probability in np.ndenumerate(self.probabilities)
            if row < column
        ]

    def centre(self, index: int) -> float:
        return round(100 * (index + 0.5) / len(self.names), 2)
