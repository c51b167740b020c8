import pytest

from evaluation.overview.conclusions import conclude_next_step
from evaluation.reliability.conclusion import conclude_reliability
from evaluation.results.progress import Progress
from evaluation.results.report import CampaignResults, RunSummary, TopicSummary
from evaluation.scores.tables import ScoringMethod
from qrelay.analysis.stopping import RankingConfidence, StopSignal


def results_with(
    unjudged, topics, *, under_way=0, waiting=0, fits=True, late_unjudged=0.2, topic_count=20
):
    """`unjudged` and `topics` are the ranking's confidence under each source of uncertainty."""
    return CampaignResults(
        cutoff=10,
        progress=Progress(5, under_way, waiting, 0, "salt pans", fits),
        runs=[RunSummary(0, "a", False, 0.2), RunSummary(1, "b", True, late_unjudged)],
        topics=[TopicSummary(1, "1", 0.5, judged=8, relevant=3)] * topic_count,
        methods=[ScoringMethod("MAP", "model")],
        signal=StopSignal(
            unjudged >= 0.95,
            0.95,
            0.9,
            RankingConfidence(unjudged, 0.9),
            RankingConfidence(topics, 0.9),
        ),
    )


@pytest.mark.parametrize(
    ("results", "reliable", "next_step"),
    [
        (results_with(0.5, 0.99, waiting=3), "Not yet", "3 more topics"),
        (results_with(0.99, 0.5, waiting=3), "Not yet", "3 more topics"),
        (results_with(0.99, 0.99, waiting=3), "Yes", "Nothing more"),
        (results_with(0.99, 0.99, waiting=3, under_way=1), "Yes", "1 topic in progress"),
        (results_with(0.99, 0.99, waiting=3, topic_count=2), "Not yet", "3 more topics"),
        (results_with(0.99, 0.5), "Yes, on these topics", "Nothing more"),
        (results_with(0.5, 0.5), "Not yet", "A top-up"),
        (results_with(0.5, 0.5, waiting=3, fits=False), "Not yet", "The budget is used up"),
        (results_with(0.99, 0.99, late_unjudged=0.6), "Yes", "A top-up"),
    ],
)
def test_the_conclusions_follow_both_uncertainties_and_the_remaining_topics(
    results, reliable, next_step
):
    assert conclude_reliability(results).verdict == reliable
    assert conclude_next_step(results, is_paused=False).verdict == next_step


def test_a_paused_campaign_opens_nothing():
    assert "paused" in conclude_next_step(results_with(0.5, 0.5, waiting=3), is_paused=True).verdict


def test_no_probability_is_shown_as_certain():
    assert "over 99%" in conclude_reliability(results_with(1.0, 1.0)).sentence


def test_only_topics_that_fit_the_budget_are_promised():
    answer = conclude_next_step(results_with(0.5, 0.5, waiting=24), is_paused=False, past_budget=16)

    assert answer.verdict == "8 more topics"
    assert "does not cover the other 16" in answer.sentence
