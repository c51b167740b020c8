"""The form with which an organiser assigns topics."""

from typing import Any

from django import forms

from judging.models import Campaign, Member, Topic
from judging.topics.lookup import resolve_topic_ids
from qrelay.wording import name_some


class AssignForm(forms.Form):
    topics = forms.CharField(help_text="Topic ids, separated by commas or spaces.")
    assessor = forms.ModelChoiceField(Member.objects.none(), empty_label="Choose…")
    is_second_opinion = forms.BooleanField(
        label="As a blind second opinion on finished topics", required=False
    )

    def __init__(self, campaign: Campaign, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.campaign = campaign
        assessors = campaign.members.active().filter(is_excluded=False).order_by("name")
        self.fields["assessor"].queryset = assessors  # type: ignore[attr-defined]

    def clean_topics(self) -> list[Topic]:
        text = self.cleaned_data["topics"]
        if exact := self.campaign.topics.filter(key=text).first():
            return [exact]
        keys = set(resolve_topic_ids(self.campaign, text.replace(",", " ").split()))
        topics = list(self.campaign.topics.filter(key__in=keys).order_by("position"))
        if unknown := keys - {topic.key for topic in topics}:
            raise forms.ValidationError(f"The campaign has no topic {name_some(sorted(unknown))}.")
        if not topics:
            raise forms.ValidationError("Name at least one topic.")
        return topics
