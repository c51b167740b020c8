import pytest

from evaluation.answers import answer_next_step, answer_reliability
from evaluation.boards import Method
from evaluation.findings import Findings, RunFacts, TopicFacts
from evaluation.progress import Progress
from qrelay.analysis.stopping import RankingConfidence, StopSignal


def findings_with(
    unjudged, topics, *, under_way=0, waiting=0, fits=True, late_unjudged=0.2, topic_count=20
):
    """`unjudged` and `topics` are the chances that the ranking survives each doubt."""
    return Findings(
        cutoff=10,
        progress=Progress(5, under_way, waiting, 0, "salt pans", fits),
        runs=[RunFacts(0, "a", False, 0.2), RunFacts(1, "b", True, late_unjudged)],
        topics=[TopicFacts(1, "1", 0.5, judged=8, relevant=3)] * topic_count,
        methods=[Method("MAP", "model")],
        signal=StopSignal(
            unjudged >= 0.95,
            0.95,
            0.9,
            RankingConfidence(unjudged, 0.9),
            RankingConfidence(topics, 0.9),
        ),
    )


@pytest.mark.parametrize(
    ("findings", "reliable", "next_step"),
    [
        (findings_with(0.5, 0.99, waiting=3), "Not yet", "3 more topics"),
        (findings_with(0.99, 0.5, waiting=3), "Not yet", "3 more topics"),
        (findings_with(0.99, 0.99, waiting=3), "Yes", "Nothing more"),
        (findings_with(0.99, 0.99, waiting=3, under_way=1), "Yes", "1 topic under way"),
        (findings_with(0.99, 0.99, waiting=3, topic_count=2), "Not yet", "3 more topics"),
        (findings_with(0.99, 0.5), "Yes, on these topics", "Nothing more"),
        (findings_with(0.5, 0.5), "Not yet", "A top-up"),
        (findings_with(0.5, 0.5, waiting=3, fits=False), "Not yet", "Nothing more fits"),
        (findings_with(0.99, 0.99, late_unjudged=0.6), "Yes", "A top-up"),
    ],
)
def test_the_answers_follow_both_doubts_and_what_is_left(findings, reliable, next_step):
    assert answer_reliability(findings).verdict == reliable
    assert answer_next_step(findings, is_paused=False).verdict == next_step


def test_a_paused_campaign_opens_nothing():
    assert "paused" in answer_next_step(findings_with(0.5, 0.5, waiting=3), is_paused=True).verdict


def test_no_chance_is_called_certain():
    assert "over 99%" in answer_reliability(findings_with(1.0, 1.0)).sentence


def test_only_topics_that_fit_the_budget_are_promised():
    answer = answer_next_step(findings_with(0.5, 0.5, waiting=24), is_paused=False, past_budget=16)

    assert answer.verdict == "8 more topics"
    assert "no room for the other 16" in answer.sentence
