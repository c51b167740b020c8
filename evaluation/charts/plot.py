"""The base of all plots, and the scales of their axes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from django.template.loader import render_to_string
from numpy.typing import ArrayLike, NDArray

from evaluation.charts.figure import Figure

FILE_WIDTH = 760


@dataclass
class Plot(Figure):
    """An SVG plot. Horizontal offsets are percentages of the drawing area, so any width fits."""

    content_type = "image/svg+xml"
    suffix = "svg"

    # The name of its template, and its class in dashboard.css.
    kind: ClassVar[str]
    # Left and right, in a downloaded file.
    margins: ClassVar[tuple[int, int]]

    @property
    def template(self) -> str:
        return f"evaluation/charts/{self.kind}.svg"

    @property
    def width(self) -> int:
        return FILE_WIDTH - sum(self.margins)

    def render_file(self) -> str:
        return render_to_string("evaluation/charts/file.svg", {"plot": self})


class Tick(NamedTuple):
    """A labelled point on an axis, at an offset from 0 to 100."""

    label: str
    offset: float


def abbreviate(name: str, length: int) -> str:
    """Shorten a name in the middle, because a team's runs often differ only at the end."""
    tail = length // 2
    return name if len(name) <= length else f"{name[: length - tail - 1]}…{name[-tail:]}"


def format_number(value: float) -> str:
    return f"{value:,.6g}" if abs(value) < 1e5 else f"{value:,.0f}"


class Scale(NamedTuple):
    """An axis range that starts and ends at round numbers."""

    stops: list[float]
    is_log: bool = False

    @classmethod
    def covering(cls, values: ArrayLike, *, is_log: bool = False, steps: int = 5) -> Self:
        """Choose a scale that covers the values in about `steps` steps."""
        low, high = float(np.min(values)), float(np.max(values))
        if is_log:
            return cls(choose_log_ticks(low, high), is_log)
        if math.isclose(low, high, abs_tol=1e-9):
            high = low + max(abs(low), 1) / 10
        rough = (high - low) / steps
        step = next(stop for stop in list_round_numbers(rough) if stop >= rough)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls([count * step for count in range(first, last + 1)])

    def project(self, values: ArrayLike) -> NDArray[np.float64]:
        """Map values to offsets from 0 to 100."""
        transform = np.log if self.is_log else np.asarray
        low, high = transform([self.stops[0], self.stops[-1]])
        return np.round(100 * (transform(values) - low) / (high - low), 2)

    def ticks(self, write: Callable[[float], str] = format_number) -> list[Tick]:
        return list(map(Tick, map(write, self.stops), self.project(self.stops).tolist()))


def list_round_numbers(near: float) -> list[float]:
    return [digit * 10.0 ** math.floor(math.log10(near)) for digit in (1, 2, 5, 10)]


def choose_log_ticks(low: float, high: float) -> list[float]:
    stops = [max(stop for stop in list_round_numbers(low) if stop <= low * (1 + 1e-9))]
    while len(stops) < 2 or stops[-1] < high:
        stops.append(next(stop for stop in list_round_numbers(stops[-1]) if stop > stops[-1] * 1.1))
    # Beyond two decades there is room for fewer labels.
    return stops if len(stops) <= 8 else [*stops[:-2:3], stops[-1]]
