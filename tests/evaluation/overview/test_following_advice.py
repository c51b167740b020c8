"""An organiser does what the overview says, and the campaign is better for it."""

import numpy as np
import pytest

from evaluation.overview.advice import advise
from evaluation.results.report import analyse_estimates
from evaluation.scores.estimates import estimate_campaign
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Campaign
from judging.selection.top_ups import distribute_top_up, top_up
from judging.selection.topic_subsets import select_topics
from tests.support.track import write_run, write_track


class Overview:
    """The advice and the headline, as the worker would compute them now."""

    def __init__(self, campaign):
        run_due_jobs(queue="picks")
        campaign.refresh_from_db()
        estimates = estimate_campaign(campaign)
        self.results = analyse_estimates(campaign, estimates)
        self.advice = advise(self.results, campaign.status == "paused")
        headline = estimates.tables[0].estimate
        self.widths = headline.high - headline.low


def follow_top_up(campaign, overview):
    assert overview.advice.action == "top-up"
    count = overview.results.progress.affordable.top_up
    assert top_up(campaign, count) == count
    distribute_top_up.run_if_due(campaign.pk)
    run_due_jobs(queue="picks")
    return count


def test_each_step_narrows_the_headline_until_the_budget_is_used_up(
    make_campaign, add_member, judge
):
    campaign = make_campaign(strategy="statap", targets=[6], budget=50, stop_confidence=0.999)
    assessor = add_member(campaign)
    select_topics(campaign, "random", 2)
    judge(assessor)
    few = Overview(campaign)
    assert few.advice.action == "select"

    select_topics(campaign, "random", 4)
    assert Overview(campaign).advice.verdict == "4 more topics"
    assert judge(assessor) == 24
    all_topics = Overview(campaign)
    assert all_topics.widths.mean() < few.widths.mean()

    assert follow_top_up(campaign, all_topics) == judge(assessor) == 14
    topped_up = Overview(campaign)
    assert topped_up.widths.mean() < all_topics.widths.mean()
    assert topped_up.advice.verdict == "The budget covers no more"

    Campaign.objects.update(budget=100)
    assert Overview(campaign).advice.action == "top-up"


def test_a_top_up_for_a_late_run_narrows_its_interval(
    make_campaign, add_member, judge, track, tmp_path
):
    campaign = make_campaign(targets=[12])
    assessor = add_member(campaign)
    select_topics(campaign, "random", 2)
    judge(assessor)
    rng = np.random.default_rng(0)
    late = write_run(tmp_path / "late", "late", track.grades, noise=9, depth=25, rng=rng)
    import_now(campaign, {"runs": [late], "documents": [track.documents]})
    before = Overview(campaign)
    assert "Late runs" in before.advice.sentence

    assert follow_top_up(campaign, before) == judge(assessor)

    after = Overview(campaign)
    assert after.widths[-1] < before.widths[-1]
    assert after.results.runs[-1].unjudged < before.results.runs[-1].unjudged


@pytest.fixture
def clear_winner(tmp_path):
    """Twelve topics with small pools, on which one run is far ahead of the other."""
    track = write_track(tmp_path, topics=12, runs=2, documents=4, depth=4)
    track.grades.update({t: {d: int(d[-1] == "0") for d in by} for t, by in track.grades.items()})
    for path, noise in zip(track.runs, (0, 50), strict=True):
        rng = np.random.default_rng(0)
        write_run(path, path.stem, track.grades, noise=noise, depth=4, rng=rng)
    return track


def test_judging_stops_once_the_advice_of_a_reliable_campaign_is_followed(
    make_campaign, clear_winner, add_member, judge, visit
):
    campaign = make_campaign(track=clear_winner, targets=[4], second_opinion_share=0.2)
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "Ben")
    judge(ana, 40, clear_winner.grades)
    visitor = visit(campaign)
    assert "still set to open 2 more topics" in visitor.read()

    assert "left out 2" in visitor.post("topics/select/", rule="random", count=0)
    assert judge(ana) == 0
    owed = Overview(campaign)
    assert owed.advice.verdict == "2 second opinions"

    assert judge(ben, None, clear_winner.grades) == 8
    assert "Judging can stop" in Overview(campaign).advice.sentence


def test_the_overview_says_that_the_campaign_is_paused(campaign, visit):
    visitor = visit(campaign)
    assert "paused" not in visitor.read()

    Campaign.objects.update(status="paused")

    assert "The campaign is paused" in visitor.read()
