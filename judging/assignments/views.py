"""The organiser's Assignments page."""

from dataclasses import dataclass
from datetime import datetime

from django.contrib import messages
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from judging.accounts.access import organiser_view
from judging.assignments.forms import AssignForm
from judging.assignments.manual import assign_topics, release_topic
from judging.log.owed import Progress, read_progress
from judging.models import Assignment, Campaign, Judgment, Member
from judging.selection.availability import (
    available_topics,
    selected_topics,
    topics_owed_second_opinion,
    undeveloped_topics,
    waiting_after_take_back,
)
from qrelay.errors import InputError

NEXT_TOPICS_SHOWN = 12


@dataclass(frozen=True)
class AssignmentRow:
    """An open assignment and its progress."""

    assignment: Assignment
    progress: Progress
    last_judged_at: datetime | None

    @property
    def is_expired(self) -> bool:
        expires_at = self.assignment.expires_at
        return expires_at is not None and expires_at < timezone.now()


@organiser_view
def assignments(request: HttpRequest, member: Member) -> HttpResponse:
    campaign = member.campaign
    form = AssignForm(campaign, request.POST or None, initial=request.GET.dict())
    if form.is_valid():
        try:
            messages.success(request, assign_topics(member, **form.cleaned_data))
            return redirect("assignments", campaign.pk)
        except InputError as error:
            form.add_error(None, str(error))
    available = available_topics(campaign)
    context = {
        "form": form,
        "rows": describe_open_assignments(campaign),
        "next_topics": available[:NEXT_TOPICS_SHOWN],
        "taken_back": waiting_after_take_back(campaign).select_related("topic", "assessor"),
        "available_count": available.count() + undeveloped_topics(campaign).count(),
        "finished_count": selected_topics(campaign).exclude(finished_at=None).count(),
        "second_opinion_count": topics_owed_second_opinion(campaign).count(),
    }
    return render(request, "desk/assignments.html", context)


@require_POST
@organiser_view
def release(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    in_campaign = Assignment.objects.filter(topic__campaign=member.campaign)
    assignment = get_object_or_404(in_campaign, pk=assignment_id)
    try:
        release_topic(assignment)
    except InputError as error:
        messages.warning(request, str(error))
    else:
        message = f"Took topic {assignment.topic} back from {assignment.assessor}"
        member.audit(message)
        messages.success(request, f"{message}. Its judgments are kept for the next assessor.")
    return redirect("assignments", member.campaign_id)


def describe_open_assignments(campaign: Campaign) -> list[AssignmentRow]:
    opened = Assignment.objects.filter(topic__campaign=campaign, ended_at=None)
    held = list(opened.select_related("topic", "assessor").order_by("assessor__name", "pk"))
    topics = campaign.topics.filter(pk__in=[assignment.topic_id for assignment in held])
    log = Judgment.objects.filter(topic__in=topics)
    progress = read_progress(topics)
    latest = log.values_list("topic", "assessor").annotate(Max("created_at"))
    judged_at = {(topic, assessor): moment for topic, assessor, moment in latest}
    return [
        AssignmentRow(
            assignment,
            progress[assignment.topic_id, assignment.role],
            last_judged_at=judged_at.get((assignment.topic_id, assignment.assessor_id)),
        )
        for assignment in held
    ]
