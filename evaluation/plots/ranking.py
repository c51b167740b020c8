"""The runs, best first, each with its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from evaluation.boards import Board
from evaluation.plots.plot import Plot, Scale, Tick, abridge

# Rows are as tall as lets them fill this height, within limits.
HEIGHT = 400
LOWEST_ROW, TALLEST_ROW = 20, 36
CROWD = 25
TOP = 24


class Named(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def is_late(self) -> bool: ...


class Row(NamedTuple):
    run: Named
    label: str
    link: str
    y: int
    value: str
    interval: str
    # Across the plot.
    low: float
    middle: float
    high: float


@dataclass
class RankingPlot(Plot):
    rows: list[Row]
    ticks: list[Tick]

    kind = "ranking"
    margins = (216, 64)

    @property
    def height(self) -> int:
        return self.rows[-1].y + LOWEST_ROW // 2 + 2

    @property
    def is_crowded(self) -> bool:
        return len(self.rows) > CROWD


def rank_runs(
    board: Board,
    runs: Sequence[Named],
    link: Callable[[int], str] = lambda position: "",
    most: int | None = None,
) -> RankingPlot:
    """`runs` are all the campaign's, by position. Only the best `most` are drawn."""
    order = board.order[:most]
    figures = np.array([board.estimate.low, board.estimate.value, board.estimate.high])[:, order]
    scale = Scale.covering(figures, steps=5)
    step = min(max(HEIGHT // len(order), LOWEST_ROW), TALLEST_ROW)
    positions = board.runs[order].tolist()
    rows = [
        Row(
            runs[position],
            abridge(runs[position].name, 18 if runs[position].is_late else 22),
            link(position),
            TOP + step // 2 + step * rank,
            f"{value:.3f}",
            f"{low:.3f} to {high:.3f}" if board.method.has_doubt else "",
            *scale.place([low, value, high]).tolist(),
        )
        for rank, (position, (low, value, high)) in enumerate(
            zip(positions, figures.T, strict=True)
        )
    ]
    return RankingPlot("ranking", f"Runs by {board.method.measure_in_prose}", rows, scale.ticks())
