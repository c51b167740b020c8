import json
import re
from uuid import uuid4

import pytest
from django.urls import reverse

from judging.desk.sync import outbox_owner
from judging.models import Judgment


@pytest.fixture
def send(client):
    def send(assessor, **letter):
        client.force_login(assessor.user)
        address = reverse("desk-exchange", args=[assessor.campaign_id])
        letter = {"owner": outbox_owner(assessor)} | letter
        return client.post(address, letter, content_type="application/json")

    return send


def entry(sitting, turn=0, **fields):
    where = {"assignment": sitting["assignment"], "document": sitting["line"][turn]}
    return {"submission_id": uuid4().hex, "grade": 1} | where | fields


def take(send, assessor):
    return send(assessor, wants_topic=True).json()["sitting"]


def test_looking_at_the_desk_takes_no_topic(client, campaign, add_member):
    ann = add_member(campaign)
    client.force_login(ann.user)

    assert client.get(reverse("desk", args=[campaign.pk])).status_code == 200
    assert not ann.assignments.exists()


def test_a_bad_entry_does_not_hold_up_those_behind_it(send, campaign, add_member):
    ann = add_member(campaign)
    sitting = take(send, ann)
    entries = [entry(sitting, grade="x"), entry(sitting, 1, grade=9), entry(sitting, 2)]

    reply = send(ann, entries=entries).json()

    assert [refusal["document"] for refusal in reply["refusals"]] == sitting["line"][:2]
    assert Judgment.objects.get().document == sitting["line"][2]


def test_an_outbox_is_not_taken_under_another_sign_in(send, campaign, add_member):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    entries = [entry(take(send, ann))]

    assert send(bob, owner=outbox_owner(ann), entries=entries).status_code == 403
    reply = send(bob, entries=entries, assignment=entries[0]["assignment"]).json()

    assert [refusal["reason"] for refusal in reply["refusals"]] == [
        "That topic was not given to you."
    ]
    assert "sitting" not in reply
    assert not Judgment.objects.exists()


def test_the_client_cannot_choose_the_role(send, campaign, add_member):
    ann = add_member(campaign)

    send(ann, entries=[entry(take(send, ann), role="ruling")])

    assert Judgment.objects.get().role == "first"


def test_only_documents_that_were_given_and_are_lacking_are_sent(send, campaign, add_member):
    ann = add_member(campaign)
    sitting = take(send, ann)
    lacking, *have = sitting["line"]
    elsewhere = campaign.documents.exclude(key__in=sitting["line"]).first().key

    reply = send(ann, assignment=sitting["assignment"], have=have, wanted=[elsewhere]).json()

    assert [document["key"] for document in reply["sitting"]["documents"]] == [lacking]


def test_long_documents_are_sent_only_as_their_turn_nears(send, campaign, add_member):
    campaign.documents.update(text="word " * 10_000)

    sitting = take(send, add_member(campaign))

    assert {document["key"] for document in sitting["documents"]} == set(sitting["line"][:2])


def test_a_second_opinion_looks_just_like_a_first(send, make_campaign, add_member, judge):
    campaign = make_campaign(second_opinion_share=1)
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    first = take(send, ann)
    judge(ann, 8)

    second = take(send, bob)

    assert bob.assignments.get().is_second_opinion
    assert second == first | {"assignment": second["assignment"]}


def test_the_page_names_no_run_strategy_or_role(client, make_campaign, add_member, judge):
    ann = add_member(make_campaign(strategy="mtc"))
    judge(ann, 3)
    client.force_login(ann.user)

    page = client.get(reverse("desk", args=[ann.campaign_id])).text

    [setup] = re.findall(r'<script id="setup".*?>(.*?)</script>', page)
    assert len(json.loads(setup)["opening"]["sitting"]["answers"]) == 3
    assert not re.search(r"\b(mtc|r0|rank|gold|role|check|second)\b", setup)


def test_a_letter_that_cannot_be_read_is_a_bad_request(send, campaign, add_member):
    assert send(add_member(campaign), entries="none").status_code == 400


def test_an_added_subtopic_gets_the_next_number_once(client, send, campaign, add_member):
    campaign.kind = "diversity"
    campaign.save()
    campaign.topics.update(subtopics=[{"id": "4", "text": "Prices"}])
    assignment = take(send, add_member(campaign))["assignment"]

    for text in ("History", "history"):
        address = reverse("desk-subtopics", args=[campaign.pk])
        reply = client.post(address, {"assignment": assignment, "text": text}).json()

    assert reply["subtopics"] == [{"id": "4", "text": "Prices"}, {"id": "5", "text": "History"}]
