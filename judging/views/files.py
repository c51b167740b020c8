from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from judging.access import organiser_view
from judging.forms.files import AdditionsForm, FilesForm
from judging.imports.batches import retry_import, run_imports, start_import
from judging.models import Campaign, Import, Member, Worker


@organiser_view
def files(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    is_draft = campaign.status == Campaign.Status.DRAFT
    batches = list(campaign.imports.order_by("-pk"))
    latest = batches[0] if batches else None
    form = (FilesForm if is_draft else AdditionsForm)(
        request.POST or None,
        request.FILES or None,
        initial={"skip_missing": latest and latest.skips_missing_documents},
    )
    is_busy = latest is not None and latest.status == Import.Status.WAITING
    if (is_draft and is_busy) or not form.is_valid():
        context = {"campaign": campaign, "form": form, "batches": batches, "latest": latest}
        return render(request, "campaigns/files.html", context | {"is_busy": is_busy})
    skip_missing = form.cleaned_data.get("skip_missing", False)
    if is_draft and latest:
        retry_import(latest, form.given, skip_missing=skip_missing)
    else:
        start_import(campaign, form.given, skip_missing=skip_missing)
    names = [file.name for given in form.given.values() for file in given]
    member.log(f"Imported {', '.join(names) or 'the same files again'}")
    return redirect("files", campaign.pk)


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
