import pytest
from django.urls import reverse

from judging.assignments.dispatch import take_topic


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
