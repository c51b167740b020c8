"""Small forms that change a campaign from a report page, and report back in a message."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from judging.models import Campaign, Member
from qrelay.errors import InputError

MAX_COUNT = 1_000_000


class ActionForm(forms.Form):
    """A form for one action on a campaign."""

    def apply(self, campaign: Campaign) -> str:
        """Carry out the action, and describe it for the audit log."""
        raise NotImplementedError


def submit_action(request: HttpRequest, organiser: Member, form: ActionForm) -> None:
    """Apply the form if it is valid, and add a message with the outcome or the errors."""
    if not form.is_valid():
        for field in form:
            for problem in field.errors:
                messages.error(request, f"{field.label}: {problem}")
        return
    try:
        with transaction.atomic():
            outcome = form.apply(organiser.campaign)
            organiser.audit(outcome)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{outcome}.")


def return_to(page: str, campaign: Campaign, choices: dict[str, Any]) -> HttpResponse:
    """Redirect to a form's page, with the measure, order or search that was chosen there."""
    return redirect(reverse(page, args=[campaign.pk], query=choices))
