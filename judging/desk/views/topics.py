"""The list of an assessor's own topics, from which they go back to an earlier one."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from judging.assignments.dispatch import worked_assignments
from judging.desk.assignment_state import find_status
from judging.desk.views.lost_access import assessor_view
from judging.models import Member


@require_safe
@never_cache
@assessor_view
def list_topics(request: HttpRequest, member: Member) -> HttpResponse:
    rows = [(assignment, find_status(assignment)) for assignment in worked_assignments(member)]
    return render(request, "desk/topics.html", {"campaign": member.campaign, "rows": rows})
