"""Tables and plots, each of which a page shows and also hands out as a file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header

from evaluation.plots.plot import Plot
from qrelay.formats.writers import csv_lines

PAGE_SIZE = 100
SCORE = ".3f"
COUNT = ",d"
SHARE = ".0%"


class Cell(NamedTuple):
    text: str
    is_number: bool
    link: str
    badge: str


class Column(NamedTuple):
    """`value`, `link` and `badge` are given the row's item. A value of None shows as a dash."""

    label: str
    value: Callable[[Any], object]
    # For numbers, as `format` takes it. The file gets the number itself.
    spec: str = ""
    link: Callable[[Any], str] | None = None
    badge: Callable[[Any], str] | None = None

    def cell(self, item: Any) -> Cell:
        value = self.value(item)
        return Cell(
            "–" if value is None else format(value, self.spec),
            bool(self.spec),
            self.link(item) if self.link else "",
            self.badge(item) if self.badge else "",
        )


@dataclass
class Table:
    """A row for each item. Only the rows on show are worked out."""

    name: str
    title: str
    columns: Sequence[Column]
    items: Sequence[Any] | QuerySet[Any]

    def turn_to(self, number: str | None) -> None:
        self.page: Page = Paginator(self.items, PAGE_SIZE).get_page(number)

    @property
    def rows(self) -> list[list[Cell]]:
        return [[column.cell(item) for column in self.columns] for item in self.page]

    def values(self) -> Iterator[list[object]]:
        yield [column.label for column in self.columns]
        for item in self.items:
            values = (column.value(item) for column in self.columns)
            yield ["" if value is None else value for value in values]


def render_exhibits(
    request: HttpRequest, template: str, context: Mapping[str, object]
) -> HttpResponse:
    """The page or, given `?download=NAME`, the table or plot of that name in `context`."""
    exhibits = {exhibit.name: exhibit for exhibit in find_exhibits(list(context.values()))}
    if name := request.GET.get("download"):
        if name not in exhibits:
            raise Http404
        return download(exhibits[name])
    for exhibit in exhibits.values():
        if isinstance(exhibit, Table):
            is_turned = request.GET.get("table") == exhibit.name
            exhibit.turn_to(request.GET.get("page") if is_turned else None)
    return render(request, template, context)


def find_exhibits(value: object) -> Iterator[Table | Plot]:
    if isinstance(value, Table | Plot):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from find_exhibits(item)


def download(exhibit: Table | Plot) -> HttpResponse:
    if isinstance(exhibit, Table):
        content, kind, suffix = "".join(csv_lines(exhibit.values())), "text/csv", "csv"
    else:
        content = render_to_string("dashboard/plots/file.svg", {"plot": exhibit})
        kind, suffix = "image/svg+xml", "svg"
    disposition = content_disposition_header(True, f"{exhibit.name}.{suffix}")
    return HttpResponse(
        content, f"{kind}; charset=utf-8", headers={"Content-Disposition": disposition}
    )
