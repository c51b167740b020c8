"""The Files page, and the progress of its imports."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from judging.accounts.access import organiser_view
from judging.imports.batches import run_imports
from judging.imports.submission import files_form, submit_import
from judging.models import Import, Member, Worker
from qrelay.errors import InputError


@organiser_view
def files(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    batches = list(campaign.imports.order_by("-pk"))
    latest = batches[0] if batches else None
    form = files_form(campaign)(
        request.POST or None,
        request.FILES or None,
        initial={"skip_missing": latest and latest.skips_missing_documents},
    )
    if form.is_valid():
        try:
            submit_import(member, form)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("files", campaign.pk)
    is_busy = any(batch.status == Import.Status.WAITING for batch in batches)
    context = {"campaign": campaign, "form": form, "batches": batches, "latest": latest}
    return render(request, "campaigns/files.html", context | {"is_busy": is_busy})


@organiser_view
@require_safe
def import_progress(request: HttpRequest, member: Member) -> HttpResponse:
    batch = member.campaign.imports.filter(status=Import.Status.WAITING).order_by("pk").first()
    if batch is None:
        return HttpResponseClientRefresh()
    context = {
        "batch": batch,
        "has_worker": Worker.objects.alive().filter(queue=run_imports.queue).exists(),
        "job": run_imports.job(member.campaign_id).first(),
    }
    return render(request, "campaigns/_progress.html", context)
