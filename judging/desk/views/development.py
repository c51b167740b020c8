from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from judging.accounts.access import member_view
from judging.desk import development
from judging.desk.forms import ChoiceForm, WritingForm
from judging.desk.idle import CHOOSING, explain_idleness
from judging.models import Member, Overhead
from qrelay.errors import InputError

# How many of the queries that an assessor passed over are kept out of their next offers.
MEMORY = 500


@never_cache
@member_view
def choose_query(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return take_choice(request, member)
    if explain_idleness(member) != CHOOSING:
        return redirect("desk", member.campaign_id)
    offer = development.offer_queries(member, request.session.get(f"passed-{member.pk}", []))
    request.session[f"offer-{member.pk}"] = [topic.pk for topic in offer]
    return render(request, "desk/choose.html", {"offer": offer, "form": ChoiceForm()})


def take_choice(request: HttpRequest, member: Member) -> HttpResponse:
    form = ChoiceForm(request.POST)
    offer = request.session.pop(f"offer-{member.pk}", None)
    if not form.is_valid() or not member.campaign.develops_topics:
        return redirect("choose-query", member.campaign_id)
    has_chosen = False
    if (topic_id := form.cleaned_data["topic"]) is not None:
        try:
            development.choose_query(member, topic_id)
            has_chosen = True
        except InputError as error:
            messages.warning(request, str(error))
    # A form sent twice has no offer the second time, and is timed once.
    if offer:
        passed = request.session.get(f"passed-{member.pk}", [])
        request.session[f"passed-{member.pk}"] = [*passed, *offer][-MEMORY:]
        development.log_list(
            member,
            Overhead.Step.LAST_VIEW if has_chosen else Overhead.Step.VIEW,
            loading=form.cleaned_data["loading_seconds"],
            viewing=form.cleaned_data["active_seconds"],
        )
    return redirect("desk" if has_chosen else "choose-query", member.campaign_id)


@member_view
def write_topic(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment = get_object_or_404(member.assignments, pk=assignment_id)
    if not development.needs_writing(assignment):
        return redirect("desk", member.campaign_id)
    form = WritingForm(request.POST or None)
    if form.is_valid():
        development.write_topic(assignment, **form.cleaned_data)
        return redirect("desk", member.campaign_id)
    return render(request, "desk/write.html", {"topic": assignment.topic, "form": form})
