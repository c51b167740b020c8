from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST, require_safe
from pydantic import ValidationError

from judging.accounts.access import member_view
from judging.campaigns.limits import LONGEST_TEXT
from judging.desk.forms import SubtopicForm
from judging.desk.subtopics import add_subtopic
from judging.desk.sync import SyncRequest, open_desk, outbox_owner, sync_outbox
from judging.kinds import kind_of
from judging.models import Member
from qrelay.errors import InputError

CANNOT_JUDGE_REASONS = (
    "It is empty or broken",
    "It is in a language that I cannot read",
    "It needs knowledge that I lack",
)


@require_safe
@never_cache
@ensure_csrf_cookie
@member_view
def desk(request: HttpRequest, member: Member) -> HttpResponse:
    opening = open_desk(member)
    if "address" in opening:
        return redirect(opening["address"])
    campaign, kind = member.campaign, kind_of(member.campaign)
    setup = {
        "owner": outbox_owner(member),
        "exchange": reverse("desk-exchange", args=[campaign.pk]),
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
        "labels": campaign.grade_labels,
        "min_grade": campaign.min_grade,
        "scales": [scale.field for scale in kind.scales],
        "longest_text": LONGEST_TEXT,
        "opening": opening,
    }
    context = {"campaign": campaign, "kind": kind, "setup": setup, "reasons": CANNOT_JUDGE_REASONS}
    return render(request, "desk/desk.html", context)


@require_POST
@member_view
def exchange(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        letter = SyncRequest.model_validate_json(request.body)
    except ValidationError as error:
        return JsonResponse({"error": error.errors()[0]["msg"]}, status=400)
    if letter.owner != outbox_owner(member):
        return JsonResponse({"error": "Somebody else is signed in."}, status=403)
    return JsonResponse(sync_outbox(member, letter), json_dumps_params={"ensure_ascii": False})


@require_POST
@member_view
def subtopics(request: HttpRequest, member: Member) -> HttpResponse:
    form = SubtopicForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": "Describe the subtopic in a line."}, status=400)
    assignment = get_object_or_404(member.assignments, pk=form.cleaned_data["assignment"])
    try:
        added = add_subtopic(assignment, form.cleaned_data["text"])
        return JsonResponse({"subtopics": list(map(vars, added))})
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
