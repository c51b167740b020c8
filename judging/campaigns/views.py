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
from judging.imports.forms import TRACK_ROLES, FilesForm
from judging.imports.kept_files import (
    adopt_files,
    create_holder,
    find_holder,
    keep_files,
    sign_holder,
)
from judging.imports.staging import create_import, stage_files
from judging.imports.uploads import name_files
from judging.models import Campaign, Import, Member, Upload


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
    user = cast(User, request.user)
    batch = find_holder(request.POST.get("kept", ""), user.pk)
    kept = {upload.role for upload in batch.uploads.all()} if batch else set()
    design = DesignForm(request.POST or None)
    required = [role for role in TRACK_ROLES if role not in kept]
    files = FilesForm(request.POST or None, request.FILES or None, required=required)
    are_files_valid = files.is_valid()
    if not (design.is_valid() and are_files_valid):
        if files.is_bound and any(files.given.values()):
            batch = batch or create_holder()
            keep_files(batch, files.given)
        return render_new_campaign(request, design, files, batch)
    with transaction.atomic():
        campaign = design.save()
        organiser = add_creator(campaign, user)
        organiser.audit("Created the campaign")
        if batch:
            adopt_files(batch, campaign, organiser.name)
        else:
            batch = create_import(campaign, organiser.name, Import.Via.BROWSER)
    stage_files(batch, files.given, **files.options)
    return redirect("import", campaign.pk, batch.pk)


def render_new_campaign(
    request: HttpRequest, design: DesignForm, files: FilesForm, batch: Import | None
) -> HttpResponse:
    context: dict[str, object] = {"design": design, "files": files}
    if batch:
        context["kept"] = sign_holder(batch, cast(User, request.user).pk)
        for role in Upload.Role.values:
            if uploads := batch.uploads.filter(role=role):
                files.fields[role].required = False
                files[role].help_text = f"Kept: {name_files(uploads)}. Choose again to replace."
    return render(request, "campaigns/new.html", context)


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
