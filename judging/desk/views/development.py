"""The pages on which an assessor chooses a query and writes its topic."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from judging.desk import development, write_ups
from judging.desk.forms import QueryChoiceForm, TopicStatementForm
from judging.desk.no_topic import CHOOSING, explain_no_topic
from judging.desk.outboxes import outbox_owner
from judging.desk.views.lost_access import assessor_view
from judging.models import Assignment, Member, Overhead, Topic
from qrelay.errors import InputError

# How many of the queries that an assessor skipped are kept out of their next offers.
MAX_SKIPPED = 500


class OfferHistory:
    """The queries that were offered to an assessor, by topic id, kept in the browser's session."""

    def __init__(self, request: HttpRequest, member: Member) -> None:
        self.session = request.session
        self.offer_key, self.skipped_key = f"offer-{member.pk}", f"skipped-{member.pk}"

    @property
    def skipped(self) -> list[int]:
        return self.session.get(self.skipped_key, [])

    def open_offer(self, offer: list[Topic]) -> None:
        self.session[self.offer_key] = [topic.pk for topic in offer]

    def close_offer(self) -> bool:
        """Count the open offer's queries as skipped. Return False if no offer was open."""
        offer = self.session.pop(self.offer_key, [])
        self.session[self.skipped_key] = [*self.skipped, *offer][-MAX_SKIPPED:]
        return bool(offer)


@never_cache
@assessor_view
def choose_query(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return submit_choice(request, member)
    if explain_no_topic(member) != CHOOSING:
        return redirect("desk", member.campaign_id)
    history = OfferHistory(request, member)
    offer = development.offer_queries(member, history.skipped)
    history.open_offer(offer)
    return render(request, "desk/choose.html", {"offer": offer, "form": QueryChoiceForm()})


def submit_choice(request: HttpRequest, member: Member) -> HttpResponse:
    form = QueryChoiceForm(request.POST)
    if not form.is_valid() or not member.campaign.develops_topics:
        return redirect("choose-query", member.campaign_id)
    has_chosen = False
    if (topic_id := form.cleaned_data["topic"]) is not None:
        try:
            assignment = development.choose_query(member, topic_id)
            has_chosen = True
            if assignment.topic_id != topic_id and write_ups.needs_description(assignment):
                messages.warning(request, "You had already chosen this query, so it stays yours.")
        except InputError as error:
            messages.warning(request, str(error))
    # A form sent twice has no offer the second time, and is timed once.
    if OfferHistory(request, member).close_offer():
        development.record_list_times(
            member,
            Overhead.Step.LAST_VIEW if has_chosen else Overhead.Step.VIEW,
            loading=form.cleaned_data["loading_seconds"],
            viewing=form.cleaned_data["active_seconds"],
        )
    return redirect("desk" if has_chosen else "choose-query", member.campaign_id)


@never_cache
@assessor_view
def write_topic(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    """Show or store a write-up. A refused one comes back with status 400, and is not lost."""
    assignment = find_assignment(member, assignment_id)
    topic, refusal, conflict = assignment.topic, "", ""
    # A finished topic was opened from the list of earlier ones, so the desk goes back to it.
    query = {"assignment": assignment.pk} if assignment.is_complete else None
    desk_url = reverse("desk", args=[member.campaign_id], query=query)
    # Text that the assessor may not change is not theirs to read here either.
    present = {"replaces": write_ups.fingerprint_text(topic)}
    initial = vars(topic) | present if write_ups.may_write(assignment) else None
    form = TopicStatementForm(request.POST or None, initial=initial)
    try:
        if form.is_valid():
            write_ups.write_topic(assignment, **form.cleaned_data)
            return redirect(desk_url)
        write_ups.check_may_write(assignment)
    except write_ups.StaleWriteUpError as error:
        # The page shows the other text, so saving again replaces that one.
        form, conflict = TopicStatementForm(request.POST.dict() | present), str(error)
    except InputError as error:
        refusal = str(error)
    context = {
        "assignment": assignment,
        "topic": topic,
        "form": form,
        "desk_url": desk_url,
        "refusal": refusal,
        "conflict": conflict,
        "may_give_back": development.may_give_back(assignment),
        "setup": {"owner": outbox_owner(member), "csrf_cookie": settings.CSRF_COOKIE_NAME},
    }
    return render(request, "desk/write.html", context, status=400 if form.is_bound else 200)


@require_POST
@assessor_view
def give_back_query(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    try:
        development.give_back_query(find_assignment(member, assignment_id))
    except InputError as error:
        messages.warning(request, str(error))
        return redirect("write-topic", member.campaign_id, assignment_id)
    return redirect("choose-query", member.campaign_id)


def find_assignment(member: Member, assignment_id: int) -> Assignment:
    return write_ups.find_latest_assignment(get_object_or_404(member.assignments, pk=assignment_id))
