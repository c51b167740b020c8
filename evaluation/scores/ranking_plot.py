"""The runs, best first, each with its interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluation.charts.plot import Plot, Scale, Tick, abbreviate
from evaluation.scores.tables import NamedRun, ScoreTable

# Rows are as tall as lets them fill this height, within limits.
HEIGHT = 400
LOWEST_ROW, TALLEST_ROW = 20, 36
MOST_UNCROWDED_ROWS = 25
TOP = 24


class RankingRow(NamedTuple):
    run: NamedRun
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
    rows: list[RankingRow]
    ticks: list[Tick]

    kind = "ranking"
    margins = (216, 64)

    @property
    def height(self) -> int:
        return self.rows[-1].y + LOWEST_ROW // 2 + 2

    @property
    def is_crowded(self) -> bool:
        return len(self.rows) > MOST_UNCROWDED_ROWS


def plot_ranking(
    table: ScoreTable,
    runs: Sequence[NamedRun],
    link: Callable[[int], str] = lambda position: "",
    most: int | None = None,
) -> RankingPlot:
    """`runs` are all the campaign's, by position. Only the best `most` are drawn."""
    order = table.order[:most]
    bounds = np.array([table.estimate.low, table.estimate.value, table.estimate.high])[:, order]
    scale = Scale.covering(bounds, steps=5)
    step = min(max(HEIGHT // len(order), LOWEST_ROW), TALLEST_ROW)
    positions = table.runs[order].tolist()
    rows = [
        RankingRow(
            runs[position],
            abbreviate(runs[position].name, 18 if runs[position].is_late else 22),
            link(position),
            TOP + step // 2 + step * rank,
            f"{value:.3f}",
            f"{low:.3f} to {high:.3f}" if table.method.has_intervals else "",
            *scale.project([low, value, high]).tolist(),
        )
        for rank, (position, (low, value, high)) in enumerate(zip(positions, bounds.T, strict=True))
    ]
    return RankingPlot("ranking", f"Runs by {table.method.measure_in_prose}", rows, scale.ticks())
