"""The forms of the runs page: a top-up, and the measures' cutoff."""

from django import forms

from evaluation.pages.forms import MAX_COUNT, ActionForm
from judging.campaigns.settings import set_cutoff
from judging.models import Campaign
from judging.selection.top_ups import top_up
from qrelay.wording import count_of


class TopUpForm(ActionForm):
    """A request for more judgments on finished topics."""

    judgments = forms.IntegerField(min_value=1, max_value=MAX_COUNT, initial=100)
    earlier = forms.IntegerField(required=False, widget=forms.HiddenInput)

    def apply(self, campaign: Campaign) -> str:
        asked = self.cleaned_data["judgments"]
        count = top_up(campaign, asked, self.cleaned_data["earlier"])
        outcome = f"Requested a top-up of {count_of(count, 'judgment')}"
        return outcome if count == asked else f"{outcome}, all that the finished topics have left"


class CutoffForm(ActionForm):
    """The rank cutoff k of measures such as P@k."""

    cutoff = forms.IntegerField(label="Ranks", min_value=1, max_value=1000)

    def apply(self, campaign: Campaign) -> str:
        set_cutoff(campaign, self.cleaned_data["cutoff"])
        return f"Set the measures' cutoff to {campaign.cutoff}"
