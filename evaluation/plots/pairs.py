"""For every two runs, the chance that the higher one is truly the better."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.plots.plot import Plot, abridge

CELL = 30
TALLEST = 420
TOP = 20
MOST_LABELS = 10
# With more runs than this, a cell is too small for its figure.
MOST_FIGURES = 12


class Shade(NamedTuple):
    label: str
    least: float
    opacity: float


SHADES = (Shade("under 80%", 0, 0.1), Shade("80 to 95%", 0.8, 0.38), Shade("over 95%", 0.95, 1))


class Label(NamedTuple):
    rank: int
    name: str
    place: float


class Figure(NamedTuple):
    text: str
    x: float
    y: float
    is_on_ink: bool


@dataclass
class PairsPlot(Plot):
    """Runs are best first. Rows beat columns, so only the upper half is drawn."""

    names: Sequence[str]
    chances: NDArray[np.float64]

    kind = "pairs"
    margins = (140, 16)

    @property
    def side(self) -> int:
        return min(TALLEST, CELL * len(self.names))

    @property
    def height(self) -> int:
        return TOP + self.side + 32

    @property
    def labels(self) -> list[Label]:
        count = len(self.names)
        step = 1 if count <= MOST_FIGURES else -(-count // MOST_LABELS)
        return [
            Label(row + 1, abridge(self.names[row], 14), self.centre(row))
            for row in range(0, count, step)
        ]

    @property
    def layers(self) -> list[tuple[Shade, str, int]]:
        """One path for each shade, since a hundred runs have thousands of cells; and its key."""
        levels = np.searchsorted([shade.least for shade in SHADES], self.chances, "right") - 1
        paths = [""] * len(SHADES)
        for row, cells in enumerate(levels.tolist()):
            column = row + 1
            for level, stretch in groupby(cells[column:]):
                length = len(list(stretch))
                paths[level] += f"M{column} {row}h{length}v1h-{length}z"
                column += length
        return list(zip(SHADES, paths, (-120, -20, 80), strict=True))

    @property
    def figures(self) -> list[Figure]:
        if len(self.names) > MOST_FIGURES:
            return []
        return [
            Figure(
                # No estimate is quite certain.
                f"{min(chance, 0.99) * 100:.0f}",
                self.centre(column),
                self.centre(row),
                float(chance) >= SHADES[-1].least,
            )
            for (row, column), chance in np.ndenumerate(self.chances)
            if row < column
        ]

    def centre(self, index: int) -> float:
        return round(100 * (index + 0.5) / len(self.names), 2)
