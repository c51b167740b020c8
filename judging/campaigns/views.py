"""The list of campaigns, and the pages that create one and change its settings."""

from operator import attrgetter
from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from judging.accounts.access import members_of, organiser_view, owner_view, signed_in_view
from judging.accounts.owners import add_creator, may_create_campaigns
from judging.campaigns.forms import DesignForm, SettingsForm
from judging.deletion.lifecycle import restorable
from judging.imports.forms import TrackFilesForm
from judging.imports.submission import submit_import
from judging.models import Campaign, Member


@signed_in_view
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    # An organiser comes last, and so replaces an assessor whose link they tried.
    by_role = sorted(members_of(request), key=attrgetter("is_organiser"))
    by_campaign = {member.campaign_id: member for member in by_role}
    members = sorted(by_campaign.values(), key=attrgetter("campaign.created_at"), reverse=True)
    context = {
        "members": members,
        "may_create": may_create_campaigns(request.user),
        "deleted": restorable(request),
    }
    return render(request, "campaigns/home.html", context)


@owner_view
def new_campaign(request: HttpRequest) -> HttpResponse:
    design = DesignForm(request.POST or None)
    files = TrackFilesForm(request.POST or None, request.FILES or None)
    if not (design.is_valid() and files.is_valid()):
        return render(request, "campaigns/new.html", {"design": design, "files": files})
    with transaction.atomic():
        campaign = design.save()
        organiser = add_creator(campaign, cast(User, request.user))
        organiser.audit("Created the campaign")
    submit_import(organiser, files)
    return redirect("files", campaign.pk)


@organiser_view
def settings(request: HttpRequest, member: Member) -> HttpResponse:
    # Its own copy, so that a refused name does not reach the page frame.
    form = SettingsForm(request.POST or None, instance=Campaign.objects.get(pk=member.campaign_id))
    if not form.is_valid():
        return render(
            request, "campaigns/settings.html", {"form": form, "campaign": member.campaign}
        )
    if changes := [f"{form[name].label}: {form[name].value()}" for name in form.changed_data]:
        form.apply()
        member.audit(f"Changed settings. {'; '.join(changes)}")
        messages.success(request, "The settings are saved.")
    else:
        messages.info(request, "You changed no setting, so nothing was saved.")
    return redirect("settings", member.campaign_id)
