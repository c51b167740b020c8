from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from evaluation.steering import SteeringForm
from judging.accounts.access import organiser_view
from judging.models import Member
from qrelay.errors import InputError


@require_POST
@organiser_view
def steer(
    request: HttpRequest, member: Member, form_class: type[SteeringForm], back: str
) -> HttpResponse:
    form = form_class(request.POST)
    if form.is_valid():
        apply_form(request, member, form)
    for field in form:
        for error in field.errors:
            messages.error(request, f"{field.label}: {error}")
    return redirect(back, member.campaign_id)


def apply_form(request: HttpRequest, member: Member, form: SteeringForm) -> None:
    try:
        with transaction.atomic():
            done = form.apply(member.campaign)
            member.audit(done)
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{done}.")
