"""Validate a campaign's design and settings, for the pages, the command line and the API."""

from typing import Any

from django import forms
from django.db import transaction

from judging.campaigns.fields import GradeLabelsField, NumberField, PercentField, TargetsField
from judging.campaigns.models import DEFAULT_KIND, default_grade_labels
from judging.kinds import KINDS
from judging.models import Campaign
from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH
from qrelay.strategies import DEFAULT_STRATEGY, STRATEGIES

DEFAULT_TARGET = 32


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
    min_grade = forms.IntegerField(label="Least relevant grade", initial=1, min_value=1)

    class Meta:
        model = Campaign
        fields = ["name", "kind", "strategy", "targets", "pool_depth", "grade_labels", "min_grade"]

    def clean_min_grade(self) -> int:
        min_grade, labels = self.cleaned_data["min_grade"], self.cleaned_data.get("grade_labels")
        if labels and min_grade >= len(labels):
            raise forms.ValidationError(f"The highest grade is {len(labels) - 1}.")
        return min_grade


class SettingsForm(CampaignForm):
    """The choices that may change while people judge."""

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
        """Save the settings and no other field, since workers write to the same row."""
        self.instance.save(update_fields=self.Meta.fields)
        status = Campaign.Status.PAUSED if self.cleaned_data["is_paused"] else Campaign.Status.OPEN
        Campaign.objects.imported().filter(pk=self.instance.pk).update(status=status)
