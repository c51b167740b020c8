import pytest
from django.urls import reverse

from judging.assignments.dispatch import take_topic
from judging.assignments.manual import assign_topic
from judging.desk.no_topic import explain_no_topic


@pytest.fixture
def address(client, campaign, add_member):
    client.force_login(add_member(campaign, "olga", role="organiser").user)
    return reverse("assignments", args=[campaign.pk])


def test_an_organiser_assigns_several_topics(client, address, campaign, add_member):
    ann = add_member(campaign, "ann")

    page = client.post(address, {"topics": "2, 005", "assessor": ann.pk}, follow=True)

    assert {row.assignment.topic.key for row in page.context["rows"]} == {"2", "5"}
    assert "to ann" in campaign.audit_entries.latest("pk").what


def test_one_topic_that_cannot_be_assigned_stops_them_all(client, address, campaign, add_member):
    ann = add_member(campaign, "ann")
    campaign.topics.filter(position=5).update(is_selected=False)

    page = client.post(address, {"topics": "1 2 3 4 5 6", "assessor": ann.pk})

    assert "is not among those selected" in page.text
    assert not ann.assignments.exists()


def test_reassigning_starts_from_the_topics_row(client, address, campaign, add_member):
    topic = take_topic(add_member(campaign)).topic
    link = f"?topics={topic.key}"

    assert f'href="{link}#assign"' in client.get(address).text
    assert client.get(address + link).context["form"]["topics"].value() == topic.key


def test_an_unknown_topic_is_named(client, address, campaign, add_member):
    page = client.post(address, {"topics": "1 77", "assessor": add_member(campaign).pk})

    assert "The campaign has no topic 77." in page.text


def test_only_the_campaigns_organiser_can_take_a_topic_back(
    client, address, campaign, make_campaign, add_member
):
    ours = take_topic(add_member(campaign))
    theirs = take_topic(add_member(make_campaign("other")))

    def release(assignment):
        return client.post(reverse("release-topic", args=[campaign.pk, assignment.pk])).status_code

    assert (release(ours), release(theirs)) == (302, 404)
    assert not client.get(address).context["rows"]
    client.force_login(ours.assessor.user)
    assert (release(ours), client.get(address).status_code) == (404, 404)


def take_back(client, assignment):
    address = reverse("release-topic", args=[assignment.topic.campaign_id, assignment.pk])
    return client.post(address, follow=True)


def test_a_topic_taken_back_goes_to_somebody_else(client, address, campaign, add_member):
    ann = add_member(campaign, "ann")
    taken = take_topic(ann)

    page = take_back(client, taken)

    assert list(page.context["taken_back"]) == [taken]
    assert take_topic(ann).topic != taken.topic
    assert take_topic(add_member(campaign, "bob")).topic == taken.topic
    assert not client.get(address).context["taken_back"]


def test_a_topic_taken_back_can_be_assigned_to_the_same_assessor(
    client, address, campaign, add_member
):
    campaign.topics.exclude(key="3").update(is_selected=False)
    ann = add_member(campaign, "ann")
    take_back(client, take_topic(ann))
    assert (take_topic(ann), explain_no_topic(ann).code) == (None, "none-free")

    client.post(address, {"topics": "3", "assessor": ann.pk})

    assert take_topic(ann).topic.key == "3"


def test_assigning_a_topic_to_its_holder_leaves_their_desk_alone(
    client, address, campaign, add_member
):
    held = take_topic(add_member(campaign))

    client.post(address, {"topics": held.topic.key, "assessor": held.assessor_id})

    held.refresh_from_db()
    assert (held.ended_at, held.expires_at) == (None, None)


def test_take_back_from_a_stale_page_says_what_became_of_the_topic(
    client, address, campaign, add_member, judge
):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    finished = take_topic(ann)
    judge(ann, 8)
    moved = take_topic(ann)
    assign_topic(moved.topic, bob)

    assert f"back: ann has finished topic {finished.topic}." in take_back(client, finished).text
    assert f"back: topic {moved.topic} has since gone to bob." in take_back(client, moved).text
    assert not campaign.audit_entries.filter(what__startswith="Took").exists()
