"""The sections of the reports that the worker keeps fresh."""

from typing import Any

from evaluation.cost.report import Cost, report_cost
from evaluation.findings import Findings, report_estimates
from evaluation.sections import Section

COST = Section("cost", Cost, report_cost)
ESTIMATES = Section("estimates", Findings, report_estimates)

SECTIONS: list[Section[Any]] = [COST, ESTIMATES]


def request_stale_snapshots() -> None:
    for section in SECTIONS:
        section.request_stale()
