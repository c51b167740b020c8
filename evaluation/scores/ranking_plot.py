"""The plot of the runs' scores with their intervals, best first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from evaluation.charts.plot import Plot, Scale, Tick, abbreviate
from evaluation.scores.tables import NamedRun, ScoreTable

# The rows share this height, within the limits below.
HEIGHT = 400
MIN_ROW_HEIGHT, MAX_ROW_HEIGHT = 20, 36
MAX_UNCROWDED_ROWS = 25
TOP = 24


class RankingRow(NamedTuple):
    """One run's label, score and interval in the plot."""

    run: NamedRun
    label: str
    link: str
    y: int
    value: str
    interval: str
    # Horizontal offsets.
    low: float
    middle: float
    high: float


@dataclass
class RankingPlot(Plot):
    """A dot plot with one row for each run."""

    rows: list[RankingRow]
    ticks: list[Tick]

    kind = "ranking"
    margins = (216, 64)

    @property
    def height(self) -> int:
        return self.rows[-1].y + MIN_ROW_HEIGHT // 2 + 2

    @property
    def is_crowded(self) -> bool:
        return len(self.rows) > MAX_UNCROWDED_ROWS


def plot_ranking(
    table: ScoreTable,
    runs: Sequence[NamedRun],
    link: Callable[[int], str] = lambda position: "",
    limit: int | None = None,
) -> RankingPlot:
    """Plot the best `limit` runs. `runs` holds all the campaign's runs, by position."""
    order = table.order[:limit]
    bounds = np.array([table.estimate.low, table.estimate.value, table.estimate.high])[:, order]
    scale = Scale.covering(bounds, steps=5)
    step = min(max(HEIGHT // len(order), MIN_ROW_HEIGHT), MAX_ROW_HEIGHT)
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
