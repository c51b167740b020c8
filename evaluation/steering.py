"""The forms by which an organiser steers a campaign from the dashboard."""

from django import forms

from judging.models import Campaign
from judging.selection.top_ups import top_up
from judging.selection.topic_subsets import RULES, select_topics
from qrelay.wording import count_of

LARGEST_COUNT = 1_000_000


class SteeringForm(forms.Form):
    def apply(self, campaign: Campaign) -> str:
        """Returns what was done, for the log."""
        raise NotImplementedError


class TopUpForm(SteeringForm):
    judgments = forms.IntegerField(min_value=1, max_value=LARGEST_COUNT, initial=100)

    def apply(self, campaign: Campaign) -> str:
        count = self.cleaned_data["judgments"]
        top_up(campaign, count)
        return f"Asked for a top-up of {count_of(count, 'judgment')}"


class CutoffForm(SteeringForm):
    cutoff = forms.IntegerField(label="Ranks", min_value=1, max_value=1000)

    def apply(self, campaign: Campaign) -> str:
        campaign.cutoff = self.cleaned_data["cutoff"]
        campaign.save(update_fields=["cutoff"])
        return f"Set the measures' cutoff to {campaign.cutoff}"


class SelectionForm(SteeringForm):
    count = forms.IntegerField(label="How many", min_value=0, max_value=LARGEST_COUNT)
    rule = forms.ChoiceField(
        label="Which", choices=[(name, label) for name, (label, _) in RULES.items()]
    )

    def apply(self, campaign: Campaign) -> str:
        count = select_topics(campaign, **self.cleaned_data)
        label, _ = RULES[self.cleaned_data["rule"]]
        return f"Selected {count_of(count, 'topic')} still to judge: {label.lower()}"
