from typing import Any

from django import forms

from judging.judgments import LONGEST_TEXT, MOST_ACTIVE_SECONDS
from judging.models import Campaign, Member, Topic
from qrelay.topics import canonical_topic
from qrelay.wording import name_some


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


class AssignForm(forms.Form):
    topics = forms.CharField(help_text="Their ids, with commas or spaces between them.")
    assessor = forms.ModelChoiceField(Member.objects.none(), empty_label="Choose…")
    is_second_opinion = forms.BooleanField(
        label="As a blind second opinion on finished topics", required=False
    )

    def __init__(self, campaign: Campaign, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.campaign = campaign
        assessors = campaign.members.active().filter(is_set_aside=False).order_by("name")
        self.fields["assessor"].queryset = assessors  # type: ignore[attr-defined]

    def clean_topics(self) -> list[Topic]:
        text = self.cleaned_data["topics"]
        if whole := self.campaign.topics.filter(key=text).first():
            return [whole]
        keys = {canonical_topic(key) for key in text.replace(",", " ").split()}
        topics = list(self.campaign.topics.filter(key__in=keys).order_by("position"))
        if unknown := keys - {topic.key for topic in topics}:
            raise forms.ValidationError(f"The campaign has no topic {name_some(sorted(unknown))}.")
        if not topics:
            raise forms.ValidationError("Name at least one topic.")
        return topics
