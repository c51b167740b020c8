"""A campaign's kind decides what the columns of imported qrels mean."""

import json
import shutil

import pytest

from evaluation.exports.bundle import write_bundle
from evaluation.exports.formats import EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.corrections.cannot_judge import cannot_judge_answers
from judging.imports.immediate import import_now
from judging.models import Gold
from qrelay import evaluate
from tests.support.files import write


def export(campaign, name):
    return "".join(EXPORTS[name].write(CampaignData(campaign)))


@pytest.mark.parametrize(
    ("given", "exported"),
    [
        ("1 1 a 2\n1 2 a 2\n1 2 b 3\n", "1 0 a 2\n1 0 b 3\n"),
        ("1 1 a 1\n1 2 a 1\n1 2 b 1\n", "1 0 a 1\n1 0 b 1\n"),
        ("1 1 a 0\n1 2 a 2\n1 1 b 3\n1 2 b 0\n", "1 0 a 0\n1 0 b 3\n"),
        ("topic round document grade\n1 1 a 0\n1 2 a 2\n1 2 b 3\n", "1 0 a 2\n1 0 b 3\n"),
        ("1,a,highly relevant\n1,b,Partly relevant\n", "1 0 a 3\n1 0 b 1\n"),
    ],
)
def test_an_ad_hoc_campaign_invents_no_grade(make_campaign, tmp_path, given, exported):
    campaign = make_campaign(files={"qrels": [write(tmp_path, given)]})

    assert export(campaign, "qrels") == exported


def test_an_ad_hoc_campaign_refuses_grades_that_could_be_of_rounds(campaign, tmp_path):
    batch = import_now(campaign, {"qrels": [write(tmp_path, "1 1 a 0\n1 2 a 2\n1 2 b 3\n")]})

    assert "--qrels-fields round=2" in batch.error


@pytest.mark.parametrize(
    ("gold", "covered"),
    [
        ("1 1 D1-0 1\n1 2 D1-1 1\n", [["1"], ["2"]]),
        ("1 1 D1-0 2\n1 2 D1-0 2\n1 2 D1-1 3\n", [["1", "2"], ["2"]]),
        ("1 0 D1-0 0\n2 0 D2-0 1\n", [[], ["0"]]),
        ("01 0 D1-0 1\n", []),
    ],
)
def test_a_diversity_campaign_takes_any_gold_that_says_what_is_covered(
    make_campaign, tmp_path, gold, covered
):
    topics = [{"id": 1, "query": "mills", "subtopics": ["Open", "Old"]}, {"id": 2, "query": "kelp"}]
    campaign = make_campaign(
        kind="diversity", files={"topics": [write(tmp_path, json.dumps(topics), "topics")]}
    )

    batch = import_now(campaign, {"gold": [write(tmp_path, gold)]})

    assert ("needs subtopic qrels" in batch.error) == (not covered)
    assert Gold.objects.count() == len(covered)
    assert [entry.subtopics for entry in CampaignData(campaign).log.order_by("pk")] == covered


def test_a_session_grade_that_is_unjudged_for_one_query_stays_so(
    make_campaign, add_member, track, tmp_path
):
    # No run has D1-0, and D1-26 is pooled.
    given = "1 0 D1-0 2:-1\n1 0 D1-1 -1:2\n1 0 D1-2 1:0\n1 0 D1-26 3:-1\n2 0 D2-0 1:-1\n"
    runs = [shutil.copy(track.runs[n], tmp_path / f"s.RL{n // 2 + 1}") for n in (0, 2)]
    files = {
        "topics": [write(tmp_path, "1:mills:tide mills\n2:kelp:kelp drying\n", "topics")],
        "runs": runs,
        "qrels": [write(tmp_path, given + "2 0 D2-1 -1:-1\n")],
    }
    campaign = make_campaign(files=files)
    data = CampaignData(campaign)

    assert export(campaign, "session-qrels") == given
    assert export(campaign, "qrels") == "1 0 D1-1 2\n1 0 D1-2 0\n"
    assert set(given.splitlines()) < set(export(campaign, "completed-qrels").splitlines())
    [state] = [state for state in data.states if state.topic == "1"]
    assert state.unjudged[state.pool.documents.index("D1-26")]
    assert not cannot_judge_answers(campaign)

    with (tmp_path / "release.zip").open("wb") as file:
        write_bundle(data, file)
    assert 0 < evaluate(tmp_path / "release.zip", runs, "P@5").means["s.RL1"]["P@5"] < 1

    topic = campaign.topics.get(key="1")
    add_member(campaign).judgments.create(
        topic=topic, document="D1-26", grade=3, first_query_grade=1
    )
    assert export(campaign, "session-qrels") == given.replace("3:-1", "1:3")
