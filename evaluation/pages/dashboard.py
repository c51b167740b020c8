"""What every page of the dashboard starts from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse

from evaluation.boards import Board, Method
from evaluation.findings import Findings, read_board
from evaluation.sections import Reading
from evaluation.snapshots import COST
from judging.models import Campaign
from qrelay.analysis.planning import PUBLISHED_TIMINGS, Timings


@dataclass
class Dashboard:
    """A snapshot, seen by the measure and the estimator that the page was asked for."""

    campaign: Campaign
    reading: Reading[Findings]
    asked: Mapping[str, object]

    def ask(self, name: str) -> str:
        # PostgreSQL refuses text with a NUL in it.
        return str(self.asked.get(name, "")).replace("\0", "").strip()

    @property
    def findings(self) -> Findings:
        return self.reading.content

    @cached_property
    def method(self) -> Method:
        """The nearest to what was asked, and so the headline by default. It needs a judgment."""
        return max(
            self.findings.methods,
            key=lambda method: (
                method.measure == self.ask("measure"),
                method.estimator == self.ask("estimator"),
            ),
        )

    @cached_property
    def board(self) -> Board:
        return read_board(self.reading, self.method)

    @cached_property
    def headline(self) -> Board:
        return read_board(self.reading, self.findings.methods[0])

    @cached_property
    def boards(self) -> list[Board]:
        """By the same estimator, for each measure."""
        methods = [
            each for each in self.findings.methods if each.estimator == self.method.estimator
        ]
        return [read_board(self.reading, method) for method in methods]

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys(method.measure for method in self.findings.methods))

    @property
    def estimators(self) -> list[Method]:
        return [each for each in self.findings.methods if each.measure == self.method.measure]

    @property
    def has_late_runs(self) -> bool:
        return any(run.is_late for run in self.findings.runs)

    @cached_property
    def measured_timings(self) -> Timings | None:
        cost = COST.read(self.campaign)
        return cost.content.timings if cost else None

    @property
    def timings(self) -> Timings:
        return self.measured_timings or PUBLISHED_TIMINGS

    def run_link(self, position: int) -> str:
        return reverse("run", args=[self.campaign.pk, position])

    def topic_link(self, topic_id: int) -> str:
        return reverse("topic", args=[self.campaign.pk, topic_id])
