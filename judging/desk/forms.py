from typing import Any

from django import forms

from judging.campaigns.limits import LONGEST_TEXT
from judging.desk.submissions import MOST_ACTIVE_SECONDS


class SecondsField(forms.FloatField):
    """Filled in by the page's clock."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(min_value=0, required=False)

    def clean(self, value: Any) -> float:
        return min(super().clean(value) or 0, MOST_ACTIVE_SECONDS)


class ChoiceForm(forms.Form):
    # Empty when the assessor asks for other queries.
    topic = forms.IntegerField(required=False)
    loading_seconds = SecondsField()
    active_seconds = SecondsField()


class WritingForm(forms.Form):
    description = forms.CharField(
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "autofocus": True}),
        help_text="In a sentence: what does the person who typed this want to find?",
    )
    narrative = forms.CharField(
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text="What makes a document relevant, and what does not? "
        "Somebody else should be able to judge by it.",
    )
    active_seconds = SecondsField()


class SubtopicForm(forms.Form):
    assignment = forms.IntegerField()
    text = forms.CharField(max_length=300)
