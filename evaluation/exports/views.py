from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.text import slugify

from evaluation.exports.completed_qrels import find_leading_kind, name_matched_measures
from evaluation.exports.downloads import attach, download
from evaluation.exports.formats import DEFAULT_EXPORT, EXPORTS, Export
from evaluation.exports.models import Release
from evaluation.exports.releases import (
    NOTHING_JUDGED,
    freeze_release,
    has_judged_topic,
    read_bundle,
)
from evaluation.pages.rendering import render_page
from judging.accounts.access import organiser_view
from judging.models import Campaign, Job, Member, Worker
from judging.selection.estimators import is_led_by_statap
from qrelay.errors import InputError
from qrelay.wording import count_of


@organiser_view
def list_exports(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    has_grades = has_judged_topic(campaign)
    if request.method == "POST":
        return request_release(request, member, has_grades)
    # Read before the releases, so that a job that has ended has its release among them.
    freezing = (Job.objects.pending() & freeze_release.job(campaign.pk)).first()
    releases = Release.objects.frozen().filter(campaign=campaign).select_related("campaign")
    kind = find_leading_kind(campaign)
    completed_file = name_download(campaign, EXPORTS[DEFAULT_EXPORT])
    context = {
        "has_grades": has_grades,
        "completed": EXPORTS[DEFAULT_EXPORT],
        "completed_note": kind.completed_note,
        "completed_file": completed_file,
        "command": kind.format_completed_command(campaign.min_grade, completed_file),
        "is_led_by_statap": is_led_by_statap(campaign),
        "matched_measures": name_matched_measures(campaign),
        "exports": [
            (name, export, export.explain_unavailable(campaign))
            for name, export in EXPORTS.items()
            if campaign.kind in export.kinds and name != DEFAULT_EXPORT
        ],
        "freezing": freezing,
        "outcome": "" if freezing else describe_request(releases, request.GET.get("release")),
        "has_worker": Worker.objects.alive().exists(),
        "releases": releases.reverse(),
    }
    return render_page(request, campaign, "exports/exports.html", context)


@transaction.atomic
def request_release(request: HttpRequest, organiser: Member, has_grades: bool) -> HttpResponse:
    """Ask the worker for a release, and go to the page that will say what became of it."""
    campaign = organiser.campaign
    latest = Release.objects.frozen().filter(campaign=campaign).last()
    if not has_grades:
        messages.error(request, NOTHING_JUDGED)
    elif latest and latest.revision == campaign.read_revision():
        messages.info(request, f"Nothing has changed since {latest}, so no release was made.")
    else:
        organiser.audit("Requested a release")
        freeze_release.request(campaign.pk)
        query = {"release": (latest.number or 0) + 1 if latest else 1}
        return redirect(reverse("exports", args=[campaign.pk], query=query, fragment="releases"))
    return redirect("exports", campaign.pk)


def describe_request(releases: QuerySet[Release], number: str | None) -> str:
    """Say what became of the request for the release with this number, once the worker is done."""
    if number is None:
        return ""
    for release in releases:
        if str(release.number) == number:
            topics = count_of(release.topic_count, "topic")
            return f"{release} is frozen: {count_of(release.judgment_count, 'grade')} on {topics}."
    return "There was nothing new to release, so no release was made."


@organiser_view
def download_export(request: HttpRequest, member: Member, name: str) -> HttpResponseBase:
    if name not in EXPORTS:
        raise Http404
    campaign, export = member.campaign, EXPORTS[name]
    try:
        content = download(campaign, name)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("exports", campaign.pk)
    kind = "text/csv" if export.file.endswith(".csv") else "text/plain"
    return attach(content, f"{kind}; charset=utf-8", name_download(campaign, export))


def name_download(campaign: Campaign, export: Export) -> str:
    return f"{slugify(campaign.name) or 'campaign'}-{export.file}"


@organiser_view
def download_release(request: HttpRequest, member: Member, number: int) -> HttpResponseBase:
    release = get_object_or_404(Release, campaign=member.campaign, number=number)
    response = attach(read_bundle(release), "application/zip", release.file)
    response["Content-Length"] = release.size
    return response
