"""How every page is built: a view collects a context and passes it to `render_page`.

A page that shows a cached report gets that part of its context from `read_report_context`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from evaluation.caching.reports import CachedReport, Report
from evaluation.charts.figure import Figure
from evaluation.charts.tables import DataTable
from judging.models import Campaign

Content = TypeVar("Content")
Context = dict[str, object]


def read_report_context(
    report: Report[Content],
    campaign: Campaign,
    build_page: Callable[[Campaign, CachedReport[Content]], Context],
) -> Context:
    """Read the report's freshness and, once the worker has stored it, build the page from it."""
    cached = report.read(campaign)
    context: Context = {"freshness": report.check_freshness(campaign, cached)}
    return context | build_page(campaign, cached) if cached else context


def render_page(
    request: HttpRequest, campaign: Campaign, template: str, context: Mapping[str, object]
) -> HttpResponse:
    """Render a page or, given `?download=NAME`, the figure of that name in its context."""
    if campaign.status == Campaign.Status.DRAFT:
        return redirect("files", campaign.pk)
    figures = {figure.name: figure for figure in find_figures(context.values())}
    if name := request.GET.get("download"):
        if name not in figures:
            raise Http404
        return download_figure(figures[name])
    for figure in figures.values():
        if isinstance(figure, DataTable):
            is_paged = request.GET.get("table") == figure.name
            figure.select_page(request.GET.get("page") if is_paged else None)
    return render(request, f"evaluation/{template}", {"campaign": campaign, **context})


def find_figures(values: Iterable[object]) -> Iterator[Figure]:
    """Find the figures among the values, and in nested lists."""
    for value in values:
        if isinstance(value, Figure):
            yield value
        elif isinstance(value, list):
            yield from find_figures(value)


def download_figure(figure: Figure) -> HttpResponse:
    disposition = content_disposition_header(True, f"{figure.name}.{figure.suffix}")
    return HttpResponse(
        figure.render_file(),
        f"{figure.content_type}; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
