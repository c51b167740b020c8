"""A staged import's page: its preview, the changes to its files, and its confirmation."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from judging.accounts.access import organiser_view
from judging.accounts.confirmation import ask_to_confirm
from judging.imports import staging
from judging.imports.batches import notice_stopped_commands, run_imports
from judging.imports.forms import CorrectionForm, FilesForm, ReplacementForm
from judging.imports.uploads import name_files
from judging.imports.views.history import showing_refusals
from judging.models import Import, Member, Upload, Worker
from qrelay.errors import InputError
from qrelay.wording import name_some

# Of a role with more files than this, only those with an error are unfolded.
MOST_UNFOLDED = 2


def find_import(member: Member, import_id: int) -> Import:
    notice_stopped_commands(member.campaign)
    return get_object_or_404(member.campaign.imports, pk=import_id)


def find_file(batch: Import, upload_id: int) -> Upload:
    if upload := batch.uploads.filter(pk=upload_id).first():
        return upload
    raise InputError("Nothing was changed: that file has been removed or replaced.")


def back_to(batch: Import) -> HttpResponse:
    return redirect("import", batch.campaign_id, batch.pk)


@organiser_view
def show_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = find_import(member, import_id)
    initial = {"skip_missing": batch.skips_missing_documents, "replace_runs": batch.replaces_runs}
    form = FilesForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid():
        with showing_refusals(request):
            if replaced := staging.stage_files(batch, form.given, **form.options):
                messages.success(request, f"Replaced {name_some(replaced)}.")
        return back_to(batch)
    is_staged = Import.objects.staged().contains(batch)
    if not (is_staged or batch.is_busy):
        return redirect("files", batch.campaign_id)
    uploads = list(batch.uploads.all())
    by_role = {role: [each for each in uploads if each.role == role] for role in Upload.Role}
    context = {
        "campaign": member.campaign,
        "batch": batch,
        "is_staged": is_staged,
        "form": form,
        "roles": Upload.Role.choices,
        "groups": [(role.label, files) for role, files in by_role.items() if files],
        "faulty": [upload for upload in uploads if upload.error],
        "is_error_on_file": any(upload.error == batch.error for upload in uploads),
        "most_unfolded": MOST_UNFOLDED,
    }
    return render(request, "imports/import.html", context)


@organiser_view
@require_safe
def show_progress(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = find_import(member, import_id)
    if not batch.is_busy:
        return HttpResponseClientRefresh()
    has_worker = Worker.objects.alive().filter(queue=run_imports.queue).exists()
    context = {
        "batch": batch,
        "has_worker": has_worker or batch.via == Import.Via.COMMAND,
        "job": run_imports.job(member.campaign_id).first(),
    }
    return render(request, "imports/_progress.html", context)


@organiser_view
@require_POST
def confirm_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = find_import(member, import_id)
    with showing_refusals(request):
        is_seen = request.POST.get("version") == str(batch.version)
        staging.confirm_import(batch, member.name, is_seen=is_seen)
        member.audit(f"Uploaded {name_files(list(batch.uploads.all()))}")
    return back_to(batch)


@organiser_view
def discard_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = find_import(member, import_id)
    if request.method != "POST":
        consequences = ["Nothing of it counts, and its uploaded files are deleted."]
        back = reverse("import", args=[batch.campaign_id, batch.pk])
        return ask_to_confirm(request, f"Discard {batch}?", consequences, "Discard", back)
    with showing_refusals(request):
        staging.cancel_import(batch)
        messages.success(request, f"Discarded {batch}. Nothing was imported.")
    return redirect("files", batch.campaign_id)


@organiser_view
@require_POST
def stop_import(request: HttpRequest, member: Member, import_id: int) -> HttpResponse:
    batch = find_import(member, import_id)
    with showing_refusals(request):
        staging.cancel_import(batch, keeps_files=True)
        member.audit(f"Cancelled {batch}")
        messages.success(request, f"Cancelled {batch}. Nothing was imported.")
    return back_to(batch)


@organiser_view
@require_POST
def change_file(
    request: HttpRequest, member: Member, import_id: int, upload_id: int
) -> HttpResponse:
    """Remove a staged file, replace it, or correct how it is read."""
    batch, action = find_import(member, import_id), request.POST.get("action")
    with showing_refusals(request):
        upload = find_file(batch, upload_id)
        if action == "remove":
            staging.remove_file(upload)
            messages.success(request, f"Removed {upload}.")
        elif action == "replace":
            replacement = ReplacementForm(request.POST, request.FILES)
            if not replacement.is_valid():
                raise InputError(f"{upload} was not replaced. {replacement.errors['file'][0]}")
            staging.replace_file(upload, replacement.cleaned_data["file"][0])
            messages.success(request, f"Replaced {upload}.")
        else:
            correct_reading(request, upload)
    return back_to(batch)


def correct_reading(request: HttpRequest, upload: Upload) -> None:
    form = CorrectionForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Nothing was changed. {next(iter(form.errors.values()))[0]}")
    role = form.cleaned_data["role"]
    alike = upload.batch.uploads.filter(role=upload.role)
    uploads = list(alike) if form.cleaned_data["for_all"] else [upload]
    # The fields on the page were those of the old role.
    staging.correct_files(uploads, role, form.mapping if role == upload.role else {})
