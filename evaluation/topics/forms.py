"""The form that selects the topics to judge."""

from django import forms

from evaluation.pages.forms import MAX_COUNT, ActionForm
from judging.models import Campaign
from judging.selection.topic_subsets import RULES, select_topics, untouched_topics
from qrelay.errors import InputError
from qrelay.wording import count_of


class SelectionForm(ActionForm):
    """The number of unstarted topics to judge, and the rule that selects them."""

    count = forms.IntegerField(label="Number of topics", min_value=0, max_value=MAX_COUNT)
    rule = forms.ChoiceField(
        label="Selection method", choices=[(name, label) for name, (label, _) in RULES.items()]
    )

    def apply(self, campaign: Campaign) -> str:
        if not untouched_topics(campaign).exists():
            raise InputError("Nothing was selected or left out: every topic has been started.")
        count = select_topics(campaign, **self.cleaned_data)
        label, _ = RULES[self.cleaned_data["rule"]]
        left_out = untouched_topics(campaign).filter(is_selected=False).count()
        outcome = f"Selected {count_of(count, 'topic')} still to judge"
        if count and left_out:
            outcome += f" ({label.lower()})"
        return f"{outcome}, and left out {left_out:,}" if left_out else outcome
