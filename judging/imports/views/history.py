"""The Files page: begin an import, see the earlier ones, and withdraw or restore them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from judging.accounts.access import organiser_view
from judging.accounts.confirmation import ask_to_confirm
from judging.imports import withdrawal
from judging.imports.batches import notice_stopped_commands
from judging.imports.corpus import remembered_corpus
from judging.imports.forms import AdditionsForm
from judging.imports.staging import create_import, stage_files
from judging.imports.uploads import name_files
from judging.models import Campaign, Import, Member, Upload
from qrelay.errors import InputError


@contextmanager
def showing_refusals(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))


@organiser_view
def files(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    notice_stopped_commands(campaign)
    staged = list(campaign.imports.staged().order_by("pk"))
    # A draft has one import, which its files join.
    first = staged[-1] if staged and campaign.status == Campaign.Status.DRAFT else None
    form = AdditionsForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        batch = first or create_import(campaign, member.name, Import.Via.BROWSER)
        with showing_refusals(request):
            stage_files(batch, form.given, **form.options)
        return redirect("import", campaign.pk, batch.pk)
    if first and not campaign.imports.finished().exists():
        return redirect("import", campaign.pk, first.pk)
    batches = list(campaign.imports.order_by("-pk").prefetch_related("uploads"))
    is_pending = [batch in staged or batch.is_busy for batch in batches]
    context = {
        "campaign": campaign,
        "form": form,
        "latest": batches[0] if batches and not is_pending[0] else None,
        "pending": [batch for batch, waits in zip(batches, is_pending, strict=True) if waits],
        "history": [batch for batch, waits in zip(batches, is_pending, strict=True) if not waits],
        "runs": campaign.runs.all(),
        "withdrawn_runs": sorted({run.name for run in withdrawal.restorable_runs(campaign)}),
        "corpus": list(
            dict.fromkeys(each.local_path or each.name for each in remembered_corpus(campaign))
        ),
    }
    return render(request, "imports/files.html", context)


def choose_files(request: HttpRequest, member: Member, import_id: int) -> QuerySet[Upload]:
    """Select the one file that the request names, or else all the import's."""
    uploads = get_object_or_404(member.campaign.imports, pk=import_id).uploads.all()
    chosen = (request.POST or request.GET).get("file", "")
    known = {str(pk): [pk] for pk in uploads.values_list("pk", flat=True)}
    return uploads.filter(pk__in=known.get(chosen, [])) if chosen else uploads


@organiser_view
def withdraw_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    campaign, uploads = member.campaign, choose_files(request, member, import_id)
    back = reverse("files", args=[campaign.pk])
    with showing_refusals(request):
        if request.method != "POST":
            counted = list(uploads.filter(is_counted=True))
            consequences = withdrawal.describe_withdrawal(campaign, counted)
            question = f"Withdraw {name_files(counted)}?"
            return ask_to_confirm(request, question, consequences, "Withdraw", back)
        withdrawn = withdrawal.withdraw_files(campaign, uploads, member.name)
        messages.success(request, f"Withdrew {name_files(withdrawn)}.")
    return redirect(back)


@organiser_view
@require_POST
def restore_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    uploads = choose_files(request, member, import_id)
    with showing_refusals(request):
        restored = withdrawal.restore_files(member.campaign, uploads, member.name)
        messages.success(request, f"Restored {name_files(restored)}.")
    return redirect("files", member.campaign_id)


@organiser_view
def withdraw_run(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, name = member.campaign, (request.POST or request.GET).get("run", "")
    back = reverse("files", args=[campaign.pk])
    with showing_refusals(request):
        if request.method != "POST":
            consequences = withdrawal.describe_run_withdrawal(campaign, name)
            return ask_to_confirm(request, f"Withdraw run {name}?", consequences, "Withdraw", back)
        withdrawal.withdraw_run(campaign, name, member.name)
        messages.success(request, f"Withdrew run {name}.")
    return redirect(back)


@organiser_view
@require_POST
def restore_run(request: HttpRequest, member: Member) -> HttpResponse:
    name = request.POST.get("run", "")
    with showing_refusals(request):
        withdrawal.restore_run(member.campaign, name, member.name)
        messages.success(request, f"Restored run {name}.")
    return redirect("files", member.campaign_id)
