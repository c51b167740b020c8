import html
import re

import pytest
from django.db.models import Sum

from judging.selection.top_ups import count_requested
from tests.support.forms import find_form


def test_a_top_up_adds_to_the_targets_of_finished_topics(
    campaign, add_member, judge, visit, refresh
):
    visitor = visit(campaign)
    assert "none is finished yet" in visitor.post("runs/top-up/", judgments=5)
    judge(add_member(campaign), 16)

    visitor.post("runs/top-up/", judgments=5)
    refresh()

    assert campaign.topics.aggregate(extra=Sum("top_up"))["extra"] == 5


def test_the_cutoff_changes_the_measures(campaign, add_member, judge, visit, refresh):
    judge(add_member(campaign), 8)
    visitor = visit(campaign)
    assert "greater than or equal to 1" in visitor.post("runs/cutoff/", cutoff=0)

    visitor.post("runs/cutoff/", cutoff=3)
    refresh()

    assert {"P@3", "nDCG@3", "Unjudged in top 3"} <= visitor.rows("runs/", "scores")[0].keys()


def test_a_top_up_must_fit_the_budget(make_campaign, add_member, judge, visit):
    campaign = make_campaign(budget=20)
    assert judge(add_member(campaign)) == 16
    visitor = visit(campaign)

    assert "no room" in visitor.post("runs/top-up/", judgments=5)
    assert "Requested a top-up of 4" in visitor.post("runs/top-up/", judgments=4)
    assert "no room" in visitor.post("runs/top-up/", judgments=1)


@pytest.mark.parametrize("is_distributed", [False, True])
def test_a_top_up_from_a_stale_page_is_refused_once(
    campaign, add_member, judge, visit, refresh, is_distributed
):
    judge(add_member(campaign), 16)
    visitor = visit(campaign)
    first, stale = (find_form(visitor.get("runs/"), "Add judgments") for _ in range(2))
    first.submit({"judgments": 5})
    if is_distributed:
        refresh()

    refusal = stale.submit({"judgments": 4})

    assert "Nothing was added: a top-up of 5 judgments was requested" in refusal.text
    assert count_requested(campaign) == 5
    find_form(refusal, "Add judgments").submit({"judgments": 4})
    assert count_requested(campaign) == 9


def test_advice_that_is_still_shown_after_it_was_followed_adds_nothing(
    make_campaign, add_member, judge, visit, client
):
    campaign = make_campaign(targets=[4], stop_confidence=0.999)
    judge(add_member(campaign))
    visitor = visit(campaign)

    def follow_advice():
        link = html.unescape(re.search(r'href="([^"]*)#top-up"', visitor.read())[1])
        return find_form(client.get(link), "Add judgments").submit()

    assert "Requested a top-up of 12" in follow_advice().text
    refusal = follow_advice()

    assert "Nothing was added" in refusal.text
    assert "Requested a top-up" in find_form(refusal, "Add judgments").submit().text


@pytest.mark.parametrize(
    ("own_measure", "button", "query"),
    [
        ("", "Add judgments", "measure=P%4010"),
        ("", "Set the cutoff", "measure=P%403"),
        ("P@10", "Set the cutoff", "measure=P%4010"),
    ],
)
def test_a_form_returns_to_the_chosen_measure(make_campaign, visit, own_measure, button, query):
    page = visit(make_campaign(measure=own_measure)).get("runs/", measure="P@10")

    reply = find_form(page, button).submit({"cutoff": 3}, follow=False)

    assert reply.url.endswith(f"/runs/?{query}")
