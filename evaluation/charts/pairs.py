"""For every two runs, the probability that the higher one is truly the better."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.charts.plot import Plot, abbreviate

CELL = 30
TALLEST = 420
TOP = 20
MOST_LABELS = 10
# With more runs than this, a cell is too small for its label.
MOST_CELL_LABELS = 12


class Shade(NamedTuple):
    label: str
    least: float
    opacity: float


SHADES = (Shade("under 80%", 0, 0.1), Shade("80 to 95%", 0.8, 0.38), Shade("over 95%", 0.95, 1))


class RunLabel(NamedTuple):
    rank: int
    name: str
    offset: float


class CellLabel(NamedTuple):
    text: str
    x: float
    y: float
    is_on_dark: bool


@dataclass
class PairsPlot(Plot):
    """Runs are best first. Rows beat columns, so only the upper half is drawn."""

    names: Sequence[str]
    probabilities: NDArray[np.float64]

    kind = "pairs"
    margins = (140, 16)

    @property
    def side(self) -> int:
        return min(TALLEST, CELL * len(self.names))

    @property
    def height(self) -> int:
        return TOP + self.side + 32

    @property
    def labels(self) -> list[RunLabel]:
        count = len(self.names)
        step = 1 if count <= MOST_CELL_LABELS else -(-count // MOST_LABELS)
        return [
            RunLabel(row + 1, abbreviate(self.names[row], 14), self.centre(row))
            for row in range(0, count, step)
        ]

    @property
    def layers(self) -> list[tuple[Shade, str, int]]:
        """One path for each shade, since a hundred runs have thousands of cells; and its key."""
        levels = np.searchsorted([shade.least for shade in SHADES], self.probabilities, "right") - 1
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
        if len(self.names) > MOST_CELL_LABELS:
            return []
        return [
            CellLabel(
                # No estimate is quite certain.
                f"{min(probability, 0.99) * 100:.0f}",
                self.centre(column),
                self.centre(row),
                float(probability) >= SHADES[-1].least,
            )
            for (row, column), probability in np.ndenumerate(self.probabilities)
            if row < column
        ]

    def centre(self, index: int) -> float:
        return round(100 * (index + 0.5) / len(self.names), 2)
