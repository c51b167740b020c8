import pytest

from evaluation.overview.advice import advise
from evaluation.reliability.conclusion import conclude_reliability
from evaluation.results.progress import Affordable, Progress
from evaluation.results.report import CampaignResults, RunSummary, TopicSummary
from evaluation.scores.tables import ScoringMethod
from qrelay.analysis.stopping import RankingConfidence, StopSignal

FINISHED = Progress(5, 0, 0, 0, 0, "salt pans", 0, 20, Affordable(True, True, True, 20))
SPENT = Affordable(False, False, False, 0)


def results_with(unjudged, topics, *, late=0.2, topic_count=20, **progress):
    """`unjudged` and `topics` are the ranking's confidence under each source of uncertainty."""
    return CampaignResults(
        cutoff=10,
        progress=FINISHED._replace(**progress),
        runs=[RunSummary(0, "a", False, 0.2, 0.2), RunSummary(1, "b", True, 0.6, late)],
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
        (results_with(0.99, 0.99, waiting=3, topic_count=2), "Not yet", "3 more topics"),
        (results_with(0.99, 0.99, waiting=3), "Yes", "No new topics"),
        (results_with(0.99, 0.99, waiting=3, affordable=SPENT), "Yes", "Nothing more"),
        (results_with(0.99, 0.99, left_out=3), "Yes", "Nothing more"),
        (results_with(0.99, 0.99, under_way=1), "Yes", "1 topic in progress"),
        (results_with(0.99, 0.99, second_opinions=2), "Yes", "2 second opinions"),
        (results_with(0.99, 0.99, late=0.6), "Yes", "A top-up of 20 judgments"),
        (results_with(0.99, 0.99, late=0.6, top_up=0), "Yes", "Nothing more"),
        (results_with(0.99, 0.5), "Yes, on these topics", "Nothing more"),
        (results_with(0.99, 0.5, left_out=3), "Yes, on these topics", "More topics"),
        (results_with(0.5, 0.5, left_out=3), "Not yet", "More topics"),
        (results_with(0.5, 0.5), "Not yet", "A top-up of 20 judgments"),
        (results_with(0.5, 0.5, top_up_owed=9), "Not yet", "The top-up of 9 judgments"),
        (results_with(0.5, 0.5, top_up=0), "Not yet", "Nothing is left"),
    ],
)
def test_the_conclusions_follow_both_uncertainties_and_the_remaining_work(
    results, reliable, next_step
):
    assert conclude_reliability(results).verdict == reliable
    assert advise(results, is_paused=False).verdict == next_step


@pytest.mark.parametrize(
    "progress", [{}, {"waiting": 3}, {"under_way": 1}, {"left_out": 3}, {"second_opinions": 1}]
)
def test_no_work_is_advised_that_the_budget_or_a_pause_would_stop(progress):
    spent = results_with(0.5, 0.5, affordable=SPENT, **progress)

    assert advise(spent, is_paused=False).verdict == "The budget covers no more"
    assert "paused" in advise(results_with(0.5, 0.5, **progress), is_paused=True).verdict


def test_no_probability_is_shown_as_certain():
    assert "over 99%" in conclude_reliability(results_with(1.0, 1.0)).sentence


def test_only_topics_that_fit_the_budget_are_promised():
    answer = advise(results_with(0.5, 0.5, waiting=24), is_paused=False, past_budget=16)

    assert answer.verdict == "8 more topics"
    assert "does not cover the other 16" in answer.sentence


def test_resuming_promises_only_topics_that_fit_the_budget():
    answer = advise(results_with(0.5, 0.5, waiting=24), is_paused=True, past_budget=16)

    assert answer.sentence == "Resume the campaign for 8 more topics."


def test_no_topic_is_promised_that_the_forecast_leaves_out():
    results = results_with(0.5, 0.5, waiting=39, under_way=2)

    assert advise(results, is_paused=False, past_budget=39).verdict == "2 topics in progress"
