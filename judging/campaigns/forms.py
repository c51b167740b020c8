"""Validate a campaign's design and settings, for the pages, the command line and the API."""

from typing import Any

from django import forms
from django.db import transaction

from judging.campaigns.edit_forms import EditForm
from judging.campaigns.fields import (
    GradeLabelsField,
    NumberField,
    PercentField,
    SuggestingInput,
    TargetsField,
)
from judging.campaigns.models import DEFAULT_KIND, default_grade_labels
from judging.kinds import KINDS
from judging.kinds.measures import parse_campaign_measure
from judging.models import Campaign
from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH
from qrelay.errors import InputError
from qrelay.measures import Measure, parse_measure
from qrelay.strategies import DEFAULT_STRATEGY, STRATEGIES

DEFAULT_TARGET = 32
USUAL_MEASURES = {
    "nDCG@10": "Graded relevance at the top of the list",
    "AP": "Average precision (MAP)",
    "P@10": "Precision",
    "RR": "Reciprocal rank of the first relevant document (MRR)",
    "R@100": "Recall",
    "ERR@20": "Expected reciprocal rank",
    "RBP(p=0.8)": "Rank-biased precision",
    "alpha_nDCG@20": "For a diversity track",
    "nsDCG@10": "For a session track",
}


class CampaignForm(forms.ModelForm):
    def clean_name(self) -> str:
        name = self.cleaned_data["name"]
        if Campaign.objects.live().filter(name=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(f"A campaign named {name} exists. Choose another name.")
        return name


class DesignForm(CampaignForm):
    """The choices that cannot change once documents have been picked."""

    kind = forms.ChoiceField(
        label="Kind of track",
        choices=[(name, kind.label) for name, kind in KINDS.items()],
        initial=DEFAULT_KIND,
    )
    measure = forms.CharField(
        required=False,
        max_length=40,
        widget=SuggestingInput(USUAL_MEASURES, attrs={"placeholder": "AP, nDCG@10, P@10, RR…"}),
        help_text="What you will report. It decides which documents are judged, and when the "
        "ranking is reliable. Choose one, or type another cutoff, as in nDCG@20. If empty: AP, or "
        "the first measure of a diversity or session track.",
    )
    strategy = forms.ChoiceField(
        required=False,
        choices=[
            ("", f"Default: {DEFAULT_STRATEGY}, or depth for diversity and sessions"),
            *((name, f"{name}: {strategy.summary}") for name, strategy in STRATEGIES.items()),
        ],
    )
    targets = TargetsField(
        initial=[DEFAULT_TARGET],
        help_text="Judgments per topic. Several targets, such as 8, 16, 32, 64, 128, are "
        "assigned to topics so that each target gets about the same number of judgments.",
    )
    pool_depth = forms.IntegerField(
        initial=DEFAULT_DEPTH,
        min_value=1,
        max_value=DEEPEST_RANK,
        help_text="Documents down to this rank in any run may be picked.",
    )
    grade_labels = GradeLabelsField(
        label="Grades", initial=default_grade_labels(), help_text="One label a line, from grade 0."
    )
    min_grade = forms.IntegerField(label="Minimum relevant grade", initial=1, min_value=1)

    class Meta:
        model = Campaign
        fields = [
            "name",
            "kind",
            "measure",
            "strategy",
            "targets",
            "pool_depth",
            "grade_labels",
            "min_grade",
        ]

    def clean_min_grade(self) -> int:
        min_grade, labels = self.cleaned_data["min_grade"], self.cleaned_data.get("grade_labels")
        if labels and min_grade >= len(labels):
            raise forms.ValidationError(f"The highest grade is {len(labels) - 1}.")
        return min_grade

    def clean(self) -> None:
        design = self.cleaned_data
        if design.get("measure") and not self.errors.keys() & {"kind", "grade_labels", "min_grade"}:
            try:
                self.apply_measure(parse_campaign_measure(design["measure"], KINDS[design["kind"]]))
            except InputError as error:
                self.add_error("measure", str(error))

    def apply_measure(self, measure: Measure) -> None:
        """Take the cutoff from the measure, and the minimum relevant grade from its `rel`."""
        design = self.cleaned_data
        min_grade, highest = measure.rel or design["min_grade"], len(design["grade_labels"]) - 1
        if design["min_grade"] not in (1, min_grade):
            raise InputError(
                f"rel is {min_grade}, but the minimum relevant grade is {design['min_grade']}. "
                "Set only one of the two."
            )
        if min_grade > highest:
            raise InputError(f"rel is {min_grade}, but the highest grade is {highest}.")
        # Only RBP keeps its `rel`, which makes its gains binary.
        name = str(measure.with_min_grade(min_grade).without_min_grade())
        design.update(measure=str(parse_measure(name)), min_grade=min_grade)
        self.instance.cutoff = measure.cutoff or self.instance.cutoff


class SettingsForm(EditForm, CampaignForm):
    """The choices that may change while people judge."""

    coupled_fields = frozenset({"budget", "budget_unit"})

    is_paused = forms.BooleanField(
        label="Pause", required=False, help_text="No new topic opens. Those under way can end."
    )
    second_opinion_share = PercentField(
        label="Second opinions, % of topics",
        min_value=0,
        max_value=100,
        help_text="Judged again, blind, by another assessor.",
    )
    budget = NumberField(
        required=False, min_value=0, help_text="No new topic opens past it. Empty means no limit."
    )
    hourly_rate = NumberField(min_value=0)
    stop_confidence = PercentField(
        label="Confidence to stop at, %",
        min_value=50,
        max_value=99.9,
        help_text="The overview says when the ranking reaches this confidence.",
    )

    class Meta:
        model = Campaign
        fields = [
            "name",
            "guidelines",
            "develops_topics",
            "second_opinion_share",
            "budget",
            "budget_unit",
            "hourly_rate",
            "currency",
            "stop_confidence",
        ]
        labels = {"develops_topics": "Assessors choose and write topics", "budget_unit": "In"}
        help_texts = {
            "guidelines": "Assessors open these with the G key.",
            "develops_topics": "An assessor is offered ten queries, and writes a topic for one.",
        }
        widgets = {"guidelines": forms.Textarea(attrs={"rows": 6})}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["is_paused"] = self.instance.status == Campaign.Status.PAUSED
        for name, field in self.fields.items():
            if isinstance(field, PercentField):
                self.initial[name] = round(self.initial[name] * 100, 6)

    def clean_hourly_rate(self) -> float:
        rate = self.cleaned_data["hourly_rate"]
        in_money = self.cleaned_data.get("budget_unit") == Campaign.Unit.MONEY
        if in_money and self.cleaned_data.get("budget") is not None and not rate:
            raise forms.ValidationError("A budget in money needs an hourly rate.")
        return rate

    @transaction.atomic
    def apply(self) -> None:
        """Save the changed settings and no other field, since others write to the same row."""
        self.instance.save(update_fields={*self.changed_data} - {"is_paused"})
        if "is_paused" in self.changed_data:
            is_paused = self.cleaned_data["is_paused"]
            status = Campaign.Status.PAUSED if is_paused else Campaign.Status.OPEN
            Campaign.objects.imported().filter(pk=self.instance.pk).update(status=status)
