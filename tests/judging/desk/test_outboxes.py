from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from judging.assignments.dispatch import take_topic
from judging.desk.outboxes import outbox_owner, upgraded_at
from judging.desk.prefetch import next_document
from judging.models import Assignment, Campaign, Member

LOST_KEYS_OWNER = "0123456789abcdef0123"


def test_an_outboxs_owner_depends_on_the_campaign_and_the_name_alone(settings):
    campaign = Campaign(created_at=datetime(2026, 5, 4, 3, 2, 1, 7, UTC))
    later = Campaign(created_at=campaign.created_at + timedelta(microseconds=1))
    settings.SECRET_KEY = "another"

    # Browsers hold this value: it must never change.
    stored = "16f19c17c664f804fb0b6e868f4877fd"
    assert outbox_owner(Member(pk=1, campaign=campaign, name="ann")) == stored
    assert outbox_owner(Member(pk=2, campaign=campaign, name="ann")) == stored
    assert outbox_owner(Member(pk=1, campaign=campaign, name="bob")) != stored
    assert outbox_owner(Member(pk=1, campaign=later, name="ann")) != stored


@pytest.fixture
def claim(client):
    def claim(assessor, *answered):
        client.force_login(assessor.user)
        request = {"owner": outbox_owner(assessor), "legacy_owner": LOST_KEYS_OWNER}
        address = reverse("desk-claim", args=[assessor.campaign_id])
        reply = client.post(address, request | {"answered": answered}, "application/json")
        return reply.json().get("is_own", False)

    return claim


def answer_of(assessor):
    assignment = take_topic(assessor)
    return {"assignment": assignment.pk, "document": next_document(assignment).key}


def test_a_legacy_outbox_goes_only_to_the_person_whose_answers_it_holds(
    claim, campaign, add_member
):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    anns, bobs = answer_of(ann), answer_of(bob)
    Assignment.objects.update(created_at=upgraded_at() - timedelta(days=1))

    assert claim(ann, anns)
    assert claim(ann, anns, anns | {"assignment": 10**6})
    assert not claim(bob, anns)
    assert not claim(ann, anns, bobs)
    assert not claim(ann, anns | {"document": "from-another-site"})
    assert not claim(ann)


def test_an_assignment_made_after_a_restore_claims_no_legacy_outbox(claim, campaign, add_member):
    bob = add_member(campaign)

    assert not claim(bob, answer_of(bob))
