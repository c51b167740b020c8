import json
import re
from uuid import uuid4

import pytest
from django.urls import reverse

from judging.accounts.members import invite
from judging.assignments.manual import assign_topic
from judging.corrections.exclusion import set_excluded
from judging.desk.outboxes import outbox_owner
from judging.models import Judgment


@pytest.fixture
def send(client):
    def send(assessor, **request):
        client.force_login(assessor.user)
        address = reverse("desk-sync", args=[assessor.campaign_id])
        request = {"owner": outbox_owner(assessor)} | request
        return client.post(address, request, content_type="application/json")

    return send


def entry(state, index=0, **fields):
    where = {"assignment": state["assignment"], "document": state["fallback"][index]}
    return {"submission_id": uuid4().hex, "grade": 1} | where | fields


def take(send, assessor):
    return send(assessor, wants_topic=True).json()["state"]


def test_looking_at_the_desk_takes_no_topic(client, campaign, add_member):
    ann = add_member(campaign)
    client.force_login(ann.user)

    assert client.get(reverse("desk", args=[campaign.pk])).status_code == 200
    assert not ann.assignments.exists()


def test_a_bad_entry_does_not_block_later_ones(send, campaign, add_member):
    ann = add_member(campaign)
    state = take(send, ann)
    entries = [entry(state, grade="x"), entry(state, 1, grade=9), entry(state, 2)]

    reply = send(ann, entries=entries).json()

    assert [rejection["document"] for rejection in reply["rejections"]] == state["fallback"][:2]
    assert Judgment.objects.get().document == state["fallback"][2]


def test_an_outbox_is_not_taken_under_another_sign_in(send, campaign, add_member):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    entries = [entry(take(send, ann))]

    assert send(bob, owner=outbox_owner(ann), entries=entries).status_code == 403
    reply = send(bob, entries=entries, assignment=entries[0]["assignment"]).json()

    assert [rejection["reason"] for rejection in reply["rejections"]] == [
        "That topic was not given to you."
    ]
    assert "state" not in reply
    assert not Judgment.objects.exists()


def test_the_client_cannot_choose_the_role(send, campaign, add_member):
    ann = add_member(campaign)

    send(ann, entries=[entry(take(send, ann), role="ruling")])

    assert Judgment.objects.get().role == "first"


def test_only_documents_that_were_offered_and_are_not_cached_are_sent(send, campaign, add_member):
    ann = add_member(campaign)
    state = take(send, ann)
    missing, *cached = state["fallback"]
    elsewhere = campaign.documents.exclude(key__in=state["fallback"]).first().key

    reply = send(ann, assignment=state["assignment"], cached=cached, requested=[elsewhere]).json()

    assert [document["key"] for document in reply["state"]["documents"]] == [missing]


def test_long_documents_are_sent_only_as_their_turn_nears(send, campaign, add_member):
    campaign.documents.update(text="word " * 10_000)

    state = take(send, add_member(campaign))

    assert {document["key"] for document in state["documents"]} == set(state["fallback"][:2])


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
    assert len(json.loads(setup)["initial"]["state"]["answers"]) == 3
    assert not re.search(r"\b(mtc|r0|rank|gold|role|check|second)\b", setup)


def test_a_gold_check_is_sent_with_the_same_fields_as_any_answer(
    send, make_campaign, add_member, judge, tmp_path
):
    gold = tmp_path / "gold.txt"
    gold.write_text("".join(f"{topic} 0 D{topic}-0 2\n" for topic in range(1, 7)))
    ann = add_member(make_campaign(files={"gold": [gold]}))
    assignment = take(send, ann)["assignment"]
    judge(ann, 9, grades={})

    state = send(ann, assignment=assignment).json()["state"]

    log = ann.judgments.order_by("pk")
    assert log.filter(role="check").count() == 1
    assert state["answers"] == [
        {"document": judgment.document, "answer": "grade", "grade": 0} for judgment in log
    ]


def test_the_prefetch_tree_names_its_branches(send, campaign, add_member):
    state = take(send, add_member(campaign))

    # Depth pooling does not depend on the answers.
    first, second, third = ({"document": key} for key in state["fallback"][:3])
    child = second | {"if_not_relevant": third, "if_relevant": third}
    assert state["tree"] == first | {"if_not_relevant": child, "if_relevant": child}


def test_a_request_that_cannot_be_read_is_a_bad_request(send, campaign, add_member):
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


def test_a_heartbeat_gets_the_state_only_once_the_topic_has_gone(send, campaign, add_member):
    ann = add_member(campaign, "ann")
    heartbeat = {"assignment": take(send, ann)["assignment"], "is_heartbeat": True}
    assert send(ann, **heartbeat).json() == {}

    assign_topic(ann.assignments.get().topic, add_member(campaign, "bob"))

    assert send(ann, **heartbeat).json()["state"]["status"] == "unassigned"


def test_an_undo_from_a_stale_desk_leaves_a_newer_answer_alone(send, campaign, add_member):
    ann = add_member(campaign)
    state = take(send, ann)
    given, changed = entry(state), entry(state, grade=3)
    undo = entry(state, answer="undo", grade=None, undoes=given["submission_id"])

    reply = send(ann, entries=[given, changed, undo], assignment=state["assignment"]).json()

    assert "has changed since" in reply["rejections"][0]["reason"]
    assert [answer["grade"] for answer in reply["state"]["answers"]] == [3]


def test_only_ones_own_earlier_topics_open(client, campaign, add_member, judge):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 9)
    earlier, current = ann.assignments.order_by("pk")

    def open_as(assessor, chosen):
        client.force_login(assessor.user)
        page = client.get(reverse("desk", args=[campaign.pk]), {"assignment": chosen})
        return page.context["setup"]["initial"].get("state", {}).get("assignment")

    assert (open_as(ann, earlier.pk), open_as(ann, "x")) == (earlier.pk, current.pk)
    assert open_as(bob, earlier.pk) is None


def test_a_heartbeat_brings_back_a_topic_that_is_assigned_again(send, campaign, add_member):
    ann = add_member(campaign, "ann")
    lost = take(send, ann)["assignment"]
    heartbeat = {"assignment": lost, "is_heartbeat": True, "is_unassigned": True}
    topic = ann.assignments.get().topic
    assign_topic(topic, add_member(campaign, "bob"))
    assert send(ann, **heartbeat).json() == {}

    returned = assign_topic(topic, ann)

    state = send(ann, **heartbeat).json()["state"]
    assert (state["assignment"], state["status"]) == (returned.pk, "open")


def test_an_excluded_assessors_open_desk_changes_nothing(send, campaign, add_member, judge):
    ann = add_member(campaign, "ann")
    state = take(send, ann)
    stored = entry(state)
    send(ann, entries=[stored])
    judge(ann, 7)
    set_excluded(add_member(campaign, "olga"), ann)

    entries = [stored, entry(state, grade=3)]
    reply = send(ann, entries=entries, assignment=state["assignment"]).json()

    [rejection] = reply["rejections"]
    assert "stopped your judging" in rejection["reason"]
    assert (reply.get("state"), reply["no_topic"]["code"]) == (None, "excluded")
    assert ann.judgments.count() == 8


def test_an_assignment_id_that_no_column_can_hold_is_rejected(send, campaign, add_member):
    ann = add_member(campaign)

    reply = send(ann, entries=[entry(take(send, ann), assignment=10**30)]).json()

    assert reply["rejections"][0]["reason"] == "That topic was not given to you."


@pytest.mark.parametrize(("budget", "queries"), [(None, 13), (100, 20)])
def test_a_judgment_and_a_heartbeat_take_few_queries(
    client, make_campaign, django_assert_num_queries, budget, queries
):
    campaign = make_campaign(budget=budget, budget_unit="hours")
    client.post(reverse("join"), {"link": invite(campaign, "ann")})
    address = reverse("desk-sync", args=[campaign.pk])
    owner = outbox_owner(campaign.members.get())

    def sync(**request):
        return client.post(address, {"owner": owner} | request, content_type="application/json")

    state = sync(wants_topic=True).json()["state"]
    request = {"assignment": state["assignment"], "cached": state["fallback"][:-1]}

    # Eight reads, three writes, and the transaction's start and end. A budget adds seven reads.
    with django_assert_num_queries(queries):
        sync(entries=[entry(state)], **request)
    with django_assert_num_queries(3):
        sync(is_heartbeat=True, **request)


@pytest.mark.parametrize("is_heartbeat", [False, True])
def test_a_desk_stops_once_a_restore_has_erased_its_assignment(
    send, campaign, add_member, is_heartbeat
):
    ann = add_member(campaign)
    state = take(send, ann)
    ann.assignments.all().delete()
    entries = [] if is_heartbeat else [entry(state)]

    reply = send(ann, entries=entries, assignment=state["assignment"], is_heartbeat=is_heartbeat)

    assert reply.json()["no_topic"]["code"] == "unknown-assignment"
    assert len(reply.json().get("rejections", [])) == len(entries)
