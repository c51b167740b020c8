from collections import Counter

import pytest
from django.urls import reverse

from judging.assignments.dispatch import take_topic
from judging.desk.development import choose_query, offer_queries
from qrelay.errors import InputError
from tests.support.track import write_track


@pytest.fixture
def campaign(make_campaign, tmp_path):
    """Thirty short queries and fifteen long ones."""
    track = write_track(tmp_path, topics=45, runs=2, documents=6, depth=6)
    campaign = make_campaign(track=track, develops_topics=True, targets=[2])
    campaign.topics.update(categories={"length": "short"})
    campaign.topics.filter(position__lt=15).update(categories={"length": "long"})
    return campaign


def lengths(topics):
    return Counter(topic.categories["length"] for topic in topics)


def test_an_undeveloped_query_is_not_assigned(campaign, add_member):
    assert take_topic(add_member(campaign)) is None


def test_an_offer_is_balanced_across_categories(campaign, add_member):
    assert lengths(offer_queries(add_member(campaign))) == {"short": 5, "long": 5}


def test_a_category_that_is_ahead_is_offered_less(campaign, add_member):
    campaign.topics.filter(position__lt=4).update(description="Written")

    assert lengths(offer_queries(add_member(campaign))) == {"short": 7, "long": 3}


def test_two_assessors_cannot_choose_the_same_query(campaign, add_member):
    topic = campaign.topics.first()
    choose_query(add_member(campaign, "ann"), topic.pk)

    with pytest.raises(InputError, match="just taken"):
        choose_query(add_member(campaign, "bob"), topic.pk)


def test_choosing_and_writing_are_timed_and_assigned_to_the_topic(client, campaign, add_member):
    ann = add_member(campaign)
    client.force_login(ann.user)
    choose = reverse("choose-query", args=[campaign.pk])

    first = client.get(choose).context["offer"]
    refreshed = client.post(choose, {"loading_seconds": 1, "active_seconds": 22}, follow=True)
    topic, *_ = second = refreshed.context["offer"]
    choice = {"topic": topic.pk, "loading_seconds": 2, "active_seconds": 29}
    [*_, (write, _)] = client.post(choose, choice, follow=True).redirect_chain
    client.post(write, {"description": "Need", "narrative": "Why", "active_seconds": 76})

    assert len(first) == len(second) == 10
    assert not set(first) & set(second)
    assert list(topic.overheads.order_by("pk").values_list("step", "active_seconds")) == [
        ("refresh", 1),
        ("view", 22),
        ("refresh", 2),
        ("last_view", 29),
        ("topic", 76),
    ]
