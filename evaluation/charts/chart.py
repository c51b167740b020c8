"""Plots of lines, dots, bars and bands on two axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.charts.plot import Plot, Scale, Tick, format_number

# For a downloaded file. On a page, dashboard.css replaces them with the theme's.
COLOURS = ("#17706b", "#c2611f", "#5b5fc7", "#b03a77", "#6b7d1a", "#2379b5", "#7a8583")
GREY = len(COLOURS) - 1
AREA_BOTTOM = 250
LEGEND_TOP = AREA_BOTTOM + 66
LEGEND_ROW = 20
# Longer labels would overlap in a two-column legend on a phone.
MAX_TWO_COLUMN_LABEL = 13

Numbers = Sequence[float] | NDArray[np.number]


class Axis(NamedTuple):
    """An axis: its label, its range and the format of its ticks."""

    label: str
    # Values that the axis always covers.
    includes: tuple[float, ...] = ()
    is_log: bool = False
    write: Callable[[float], str] = format_number


class Series(NamedTuple):
    """One set of points. For bars, `x` holds the bin edges. A band is given as its outline."""

    # Left out of the legend if empty.
    label: str
    x: Numbers
    y: Numbers
    mark: Literal["line", "dashes", "dots", "bars", "band"] = "line"
    colour: int = 0
    # The lower ends of stacked bars.
    base: Numbers | None = None


class Shape(NamedTuple):
    """A series as an SVG path."""

    series: Series
    path: str
    hex_colour: str


class LegendEntry(NamedTuple):
    """A series in the legend, with its offset in percent (x) and pixels (y)."""

    shape: Shape
    x: int
    y: int


@dataclass
class Chart(Plot):
    """A plot of some series on two axes. It needs at least one point."""

    x: Axis
    y: Axis
    series: Sequence[Series]

    kind = "chart"
    margins = (56, 28)

    @cached_property
    def x_scale(self) -> Scale:
        values = np.concatenate([self.x.includes, *(series.x for series in self.series)])
        return Scale.covering(values, is_log=self.x.is_log, steps=6)

    @cached_property
    def y_scale(self) -> Scale:
        values = np.concatenate([self.y.includes, *(series.y for series in self.series)])
        return Scale.covering(values, is_log=self.y.is_log)

    @property
    def x_ticks(self) -> list[Tick]:
        return self.x_scale.ticks(self.x.write)

    @property
    def y_ticks(self) -> list[Tick]:
        return [Tick(label, 100 - offset) for label, offset in self.y_scale.ticks(self.y.write)]

    @cached_property
    def shapes(self) -> list[Shape]:
        return [Shape(series, self.trace(series), COLOURS[series.colour]) for series in self.series]

    @property
    def legend(self) -> list[LegendEntry]:
        named = [shape for shape in self.shapes if shape.series.label]
        columns = 1 if any(len(shape.series.label) > MAX_TWO_COLUMN_LABEL for shape in named) else 2
        return [
            LegendEntry(shape, 50 * (index % columns), LEGEND_TOP + LEGEND_ROW * (index // columns))
            for index, shape in enumerate(named)
        ]

    @property
    def height(self) -> int:
        return max((key.y for key in self.legend), default=LEGEND_TOP - LEGEND_ROW) + 8

    def project_y(self, values: Numbers) -> list[float]:
        return (100 - self.y_scale.project(values)).round(2).tolist()

    def trace(self, series: Series) -> str:
        """Build the SVG path of a series, in percent of the drawing area."""
        x = self.x_scale.project(series.x).tolist()
        y = self.project_y(series.y)
        if series.mark == "bars":
            bases = [100.0] * len(y) if series.base is None else self.project_y(series.base)
            bars = zip(x[:-1], x[1:], bases, y, strict=True)
            return "".join("M{0} {2}V{3}H{1}V{2}z".format(*bar) for bar in bars)
        points = [f"{across} {down}" for across, down in zip(x, y, strict=True)]
        # A zero-length line shows as its round cap, which stays round when the plot is stretched.
        if series.mark == "dots" or len(points) == 1:
            return "".join(f"M{point}h0.001" for point in points)
        return "M" + "L".join(points)
