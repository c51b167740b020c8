"""Topic ids leave a campaign as its runs spell them."""

import io
import re
from dataclasses import replace

import pytest
import pytrec_eval

import qrelay
from evaluation.exports.bundle import write_bundle
from evaluation.scores.campaign_data import CampaignData
from judging.imports.immediate import import_now
from judging.topics.lookup import resolve_topic_ids
from tests.support.files import write

TOPICS = "95\tash oars\n100\tcedar canoe\n"
QRELS = "95 0 a 0\n95 0 b 1\n100 0 a 1\n100 0 b 0\n"
RUN = "95 Q0 a 1 2 {0}\n95 Q0 b 2 1 {0}\n100 Q0 a 1 2 {0}\n100 Q0 b 2 1 {0}\n"


@pytest.fixture
def spelt(tmp_path):
    def spell(name, text, id_):
        return write(tmp_path, re.sub("^95", id_, text.format(name), flags=re.M), name)

    return spell


@pytest.fixture
def create(make_campaign, track, spelt, tmp_path):
    def create(topics, qrels, *runs):
        files = replace(
            track,
            topics=spelt("topics", TOPICS, topics),
            runs=[spelt(f"r{number}", RUN, id_) for number, id_ in enumerate(runs)],
            documents=write(tmp_path, "a\tAsh is light\nb\tCedar floats\n", "docs"),
        )
        return make_campaign(track=files, files={"qrels": [spelt("qrels", QRELS, qrels)]})

    return create


@pytest.mark.parametrize(
    "spellings",
    [
        ("095", "095", "095"),
        ("095", "0095", "95"),
        ("95", "95", "095"),
        ("95", "95", "095", "95", "095"),
        ("ash oars", "ash_oars", "ash_oars"),
    ],
    ids=str,
)
def test_trec_eval_scores_the_users_own_run_from_the_export(create, export, tmp_path, spellings):
    campaign = create(*spellings)
    run = pytrec_eval.parse_run(io.StringIO((tmp_path / "r0").read_text()))

    for name in ("qrels", "completed-qrels"):
        qrels = pytrec_eval.parse_qrel(io.StringIO(export(campaign, name)))
        scores = pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run)

        assert scores == {spellings[2]: {"map": 0.5}, "100": {"map": 1}}
    for name in ("topics", "topic-scores", "log"):
        assert re.search(rf"\b{spellings[2]}\b", export(campaign, name))


def test_a_late_run_is_matched_and_changes_no_id(create, export, spelt):
    campaign = create("095", "095", "095")

    batch = import_now(campaign, {"runs": [spelt("late", RUN, "95")]})

    assert "1 topic (95 as 095). trec_eval would not match them" in str(batch.notes)
    assert export(campaign, "topic-scores") == "topic,r0,late\n095,0.5,0.5\n100,1.0,1.0\n"
    assert resolve_topic_ids(campaign, ["95", "100", "7"]) == ["095", "100", "7"]


@pytest.mark.parametrize(("stored", "given"), [("095", "95"), ("95", "095")])
def test_a_release_scores_a_run_that_spells_topics_another_way(
    create, spelt, tmp_path, stored, given
):
    with (tmp_path / "release.zip").open("wb") as file:
        write_bundle(CampaignData(create(stored, stored, stored)), file)

    results = qrelay.evaluate(tmp_path / "release.zip", spelt("new", RUN, given), "AP")

    assert results.by_topic["new"]["AP"] == pytest.approx({stored: 0.5, "100": 1})


@pytest.mark.parametrize("estimator", [None, "model"])
def test_evaluate_names_topics_as_the_judgments_do(spelt, estimator):
    qrels, run = spelt("qrels", QRELS, "095"), spelt("mine", RUN, "95")

    results = qrelay.evaluate(qrels, run, "AP", estimator=estimator)

    assert results.by_topic["mine"]["AP"] == pytest.approx({"095": 0.5, "100": 1})
    assert qrelay.read_run(spelt("padded", RUN, "0095")).topics == ("0095", "100")


def test_ids_that_differ_only_by_an_underscore_stay_apart():
    qrels = {"a b": {"x": 1}, "a_b": {"y": 1}}

    results = qrelay.evaluate(qrels, {"mine": {"a_b": {"x": 2, "y": 1}}}, "AP")

    assert results.by_topic["mine"]["AP"] == {"a b": 0, "a_b": 0.5}
