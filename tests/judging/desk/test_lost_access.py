import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from django.utils import timezone

from judging.accounts.members import admit, invite, remove
from judging.corrections.exclusion import set_excluded
from judging.desk.outboxes import outbox_owner
from judging.desk.sync import open_desk
from judging.models import Assignment, Campaign, Member
from tests.support.visitors import signed_in


@pytest.fixture
def ann(campaign):
    ann = admit(campaign, "ann")
    ann.desk = reverse("desk", args=[campaign.pk])
    ann.browser = signed_in(invite(campaign, "ann"))
    ann.browser.get(ann.desk)
    return ann


def remove_member(member):
    remove(admit(member.campaign, "olive", Member.Role.ORGANISER), member)


@pytest.mark.parametrize(
    ("end_access", "heading"),
    [
        (remove_member, "You were removed from this campaign"),
        (lambda _: Campaign.objects.update(deleted_at=timezone.now()), "This campaign was deleted"),
        (lambda _: Campaign.objects.all().delete(), "This campaign was deleted"),
    ],
    ids=["removed", "deleted", "purged"],
)
def test_an_open_desk_and_a_reload_say_why_access_ended(ann, end_access, heading):
    request = {"owner": outbox_owner(ann)}
    end_access(ann)

    reply = ann.browser.post(f"{ann.desk}sync/", request, "application/json")
    page = ann.browser.get(ann.desk)

    assert (reply.status_code, page.status_code) == (403, 403)
    assert reply.json()["lost_access"]["heading"] == heading
    assert heading in page.text


def test_a_revoked_link_still_asks_for_a_sign_in(ann):
    ann.credentials.all().delete()

    assert ann.browser.get(ann.desk).url == reverse("sign-in")


def test_the_next_person_at_a_removed_assessors_browser_gets_in(ann):
    remove_member(ann)

    ann.browser.post(reverse("join"), {"link": invite(ann.campaign, "bob")})

    assert ann.browser.get(ann.desk).status_code == 200


def test_a_sync_with_an_ended_session_does_not_sign_out_a_newer_one(ann, settings):
    Session.objects.all().delete()

    reply = ann.browser.post(f"{ann.desk}sync/", {"owner": outbox_owner(ann)}, "application/json")

    assert reply.url == reverse("sign-in")
    assert settings.SESSION_COOKIE_NAME not in reply.cookies


def test_an_excluded_assessor_cannot_open_a_finished_topic(ann, campaign):
    finished = Assignment.objects.create(
        topic=campaign.topics.first(), assessor=ann, ended_at=timezone.now(), is_complete=True
    )
    assert open_desk(ann).state

    set_excluded(admit(campaign, "olive", Member.Role.ORGANISER), ann)

    reply = open_desk(ann, str(finished.pk))
    assert (reply.state, reply.no_topic.code) == (None, "excluded")
