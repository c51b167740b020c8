"""The inputs of the planning page."""

from typing import Any, NamedTuple

from django import forms

from evaluation.cost.forms import MAX_RATE
from evaluation.pages.forms import MAX_COUNT
from qrelay.analysis.planning import Timings

DAY_SECONDS = 24 * 3600


class PlanningInputs(NamedTuple):
    """What a plan assumes, besides the variances of the scores."""

    topics: int
    timings: Timings
    hourly_rate: float
    goal: float


class PlanningForm(forms.Form):
    """The figures of a future campaign. An empty field keeps this campaign's."""

    topics = forms.IntegerField(label="Topics available", min_value=1, max_value=MAX_COUNT)
    pace = forms.FloatField(label="Seconds per judgment", min_value=0.1, max_value=DAY_SECONDS)
    overhead = forms.FloatField(label="Seconds per write-up", min_value=0, max_value=DAY_SECONDS)
    rate = forms.FloatField(label="Hourly rate", min_value=0, max_value=MAX_RATE)
    goal = forms.FloatField(label="Stability goal", min_value=0.5, max_value=0.999)

    def __init__(self, data: Any, own: PlanningInputs) -> None:
        super().__init__(data)
        self.own = own
        paces = sorted({f"{pace:.3g}" for pace in own.timings.judgment.values()}, key=float)
        placeholders = {
            "topics": str(own.topics),
            "pace": " to ".join(dict.fromkeys([paces[0], paces[-1]])),
            "overhead": f"{own.timings.topic:.0f}",
            "rate": f"{own.hourly_rate:g}",
            "goal": f"{own.goal:g}",
        }
        for name, field in self.fields.items():
            field.required = False
            field.widget.attrs["placeholder"] = placeholders[name]

    @property
    def given(self) -> dict[str, Any]:
        """The valid values that were entered."""
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value is not None}

    def read_inputs(self) -> PlanningInputs:
        given, own = self.given, self.own
        paces = {1: given["pace"]} if "pace" in given else own.timings.judgment
        return PlanningInputs(
            given.get("topics", own.topics),
            Timings(given.get("overhead", own.timings.topic), paces),
            given.get("rate", own.hourly_rate),
            given.get("goal", own.goal),
        )
