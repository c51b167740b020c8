"""DataTable columns whose rows are runs."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from evaluation.charts.tables import Column
from evaluation.results.dashboard import Dashboard
from evaluation.scores.tables import ScoreTable


def build_run_column(dashboard: Dashboard) -> Column:
    runs = dashboard.results.runs
    return Column(
        "Run",
        lambda position: runs[position].name,
        link=dashboard.link_run,
        badge=lambda position: "late" if runs[position].is_late else "",
    )


def index_by_position(
    table: ScoreTable, values: NDArray[np.float64] | Sequence[float]
) -> Callable[[int], float | None]:
    """Make a lookup from a run's position to its value. It gives None for a run not scored."""
    return dict(zip(table.runs.tolist(), map(float, values), strict=True)).get
