"""The pages that make and revoke API tokens."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from judging.accounts.access import acting_as, organiser_view
from judging.accounts.confirmation import ask_to_confirm
from judging.accounts.credentials import issue_token
from judging.accounts.forms import TokenForm
from judging.accounts.revocation import revoke
from judging.models import Credential, Member


def find_tokens(organiser: Member) -> QuerySet[Credential]:
    in_campaign = Credential.objects.tokens().filter(member__campaign=organiser.campaign)
    return in_campaign.select_related("member").order_by("pk")


@organiser_view
@never_cache
def tokens(request: HttpRequest, member: Member) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        with acting_as(member):
            secret = issue_token(member, maker=member, **form.cleaned_data)
            member.audit(f"Made the API token “{form.cleaned_data['label']}”")
        form = TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": find_tokens(member).filter(revoked_at=None),
    }
    return render(request, "people/tokens.html", context)


@organiser_view
def revoke_token(request: HttpRequest, member: Member, token_id: int) -> HttpResponse:
    """Ask whether to revoke a token or, on a POST, revoke it."""
    token = get_object_or_404(find_tokens(member), pk=token_id)
    name = f"the API token “{token.label}” of {token.member}"
    back = reverse("tokens", args=[member.campaign_id])
    if token.revoked_at:
        messages.error(request, "That token was already revoked, so nothing was changed.")
    elif request.method == "POST":
        with acting_as(member):
            revoke([token])
            member.audit(f"Revoked {name}")
        messages.success(request, f"Revoked {name}.")
    else:
        consequence = "It stops working for good. A script that uses it will need a new one."
        return ask_to_confirm(request, f"Revoke {name}?", [consequence], "Revoke", back)
    return redirect(back)
