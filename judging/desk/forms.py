"""The forms for topic development and for adding a subtopic."""

from typing import Any

from django import forms

from judging.campaigns.limits import LONGEST_TEXT
from judging.desk.submissions import MAX_ACTIVE_SECONDS


class SecondsField(forms.FloatField):
    """A hidden duration, which the page's script fills in."""

    widget = forms.HiddenInput

    def __init__(self) -> None:
        super().__init__(min_value=0, required=False)

    def clean(self, value: Any) -> float:
        return min(super().clean(value) or 0, MAX_ACTIVE_SECONDS)


class QueryChoiceForm(forms.Form):
    # Empty when the assessor asks for other queries.
    topic = forms.IntegerField(required=False)
    loading_seconds = SecondsField()
    active_seconds = SecondsField()


class TopicStatementForm(forms.Form):
    description = forms.CharField(
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 2, "dir": "auto", "autofocus": True}),
        help_text="In one sentence: what does the person who typed this query want to find?",
    )
    narrative = forms.CharField(
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 6, "dir": "auto"}),
        help_text="What makes a document relevant, and what does not? "
        "Another assessor should be able to judge documents with this text.",
    )
    active_seconds = SecondsField()
    # The fingerprint of the text that the assessor started from.
    replaces = forms.CharField(required=False, widget=forms.HiddenInput)


class SubtopicForm(forms.Form):
    assignment = forms.IntegerField()
    text = forms.CharField(max_length=300)
