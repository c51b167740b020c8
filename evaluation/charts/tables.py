"""Tables, which a page shows in HTML and offers as CSV."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet

from evaluation.charts.figure import Figure
from qrelay.formats.writers import csv_lines

PAGE_SIZE = 100
SCORE = ".3f"
COUNT = ",d"
SHARE = ".0%"


class Cell(NamedTuple):
    """One formatted value of a table on a page."""

    text: str
    is_number: bool
    link: str = ""
    badge: str = ""


@dataclass
class Column:
    """One column of a table. `value`, `link` and `badge` are functions of the row's item."""

    label: str
    # None shows as a dash.
    value: Callable[[Any], Any]
    # The format specification of a number on the page. The file gets every digit.
    spec: str = ""
    link: Callable[[Any], str] | None = None
    badge: Callable[[Any], str] | None = None

    @property
    def file_labels(self) -> list[str]:
        return [self.label]

    def list_file_values(self, item: Any) -> list[object]:
        value = self.value(item)
        return ["" if value is None else value]

    def format_value(self, value: Any) -> str:
        return format(value, self.spec)

    def build_cell(self, item: Any) -> Cell:
        value = self.value(item)
        return Cell(
            "–" if value is None else self.format_value(value),
            bool(self.spec),
            self.link(item) if self.link else "",
            self.badge(item) if self.badge else "",
        )


class IntervalColumn(Column):
    """A column whose values are pairs (low, high): one column on the page, two in the file."""

    @property
    def file_labels(self) -> list[str]:
        return [f"{self.label} ({end} bound)" for end in ("lower", "upper")]

    def list_file_values(self, item: Any) -> list[object]:
        return list(self.value(item) or ("", ""))

    def format_value(self, value: tuple[float, float]) -> str:
        low, high = value
        return f"[{low:{self.spec}}, {high:{self.spec}}]"


@dataclass
class DataTable(Figure):
    """A table with one row for each item. A page computes only the rows that it shows."""

    columns: Sequence[Column]
    items: Sequence[Any] | QuerySet[Any]

    content_type = "text/csv"
    suffix = "csv"

    def select_page(self, number: str | None) -> None:
        self.page: Page = Paginator(self.items, PAGE_SIZE).get_page(number)

    @property
    def rows(self) -> list[list[Cell]]:
        return [[column.build_cell(item) for column in self.columns] for item in self.page]

    def render_file(self) -> str:
        return "".join(csv_lines(self.list_file_rows()))

    def list_file_rows(self) -> Iterator[Sequence[object]]:
        yield [label for column in self.columns for label in column.file_labels]
        for item in self.items:
            yield [value for column in self.columns for value in column.list_file_values(item)]
