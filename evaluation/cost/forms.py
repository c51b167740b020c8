"""The form for assessors' hourly rates."""

from typing import Any

from django import forms
from django.db import transaction

from judging.budget.rates import set_hourly_rate
from judging.campaigns.edit_forms import EditForm
from judging.models import Campaign, Member

MAX_RATE = 10**9


class RatesForm(EditForm, forms.Form):
    """An optional hourly rate for each member, in place of the campaign's."""

    def __init__(self, campaign: Campaign, data: Any = None) -> None:
        super().__init__(data)
        self.members = {f"rate-{member.pk}": member for member in campaign.members.order_by("name")}
        for key, member in self.members.items():
            self.fields[key] = forms.FloatField(
                label=member.name,
                initial=member.hourly_rate,
                required=False,
                min_value=0,
                max_value=MAX_RATE,
                widget=forms.NumberInput({"placeholder": f"{campaign.hourly_rate:g}"}),
            )

    @transaction.atomic
    def apply(self, organiser: Member) -> None:
        for key in self.changed_data:
            set_hourly_rate(organiser, self.members[key], self.cleaned_data[key])
