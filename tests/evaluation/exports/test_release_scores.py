"""A release gives the dashboard's scores, in every strategy and kind of campaign."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import qrelay
from evaluation.exports.bundle import write_bundle
from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.estimates import estimate_campaign
from judging.imports.immediate import import_now
from judging.models import Judgment
from qrelay.strategies import STRATEGIES
from qrelay_site.cli import main
from tests.evaluation.scores.test_kind_measures import judge_sessions
from tests.support.answers import answer_next
from tests.support.files import write
from tests.support.track import write_run

NAMES = {"MAP": "AP", "Weighted MAP": "wMAP"}


@pytest.fixture
def release(tmp_path):
    def write_release(campaign):
        with (tmp_path / "release.zip").open("wb") as file:
            write_bundle(CampaignData(campaign), file)
        return tmp_path / "release.zip"

    return write_release


@pytest.fixture
def make_run(track, tmp_path):
    rng = np.random.default_rng(1)
    return lambda name: write_run(tmp_path / name, name, track.grades, noise=1, depth=12, rng=rng)


def assert_dashboard_scores(campaign, results, estimator=None):
    runs, _, _, tables = estimate_campaign(campaign)
    primary = {}
    for table in tables:
        if estimator in (None, table.method.estimator):
            primary.setdefault(NAMES.get(table.method.measure, table.method.measure), table)
    assert results.means.keys() == {run.name for run in runs}
    assert set(results.measures) == set(primary)
    for measure, (method, rows, _, estimate) in primary.items():
        for column, row in enumerate(rows):
            name = runs[row].name
            assert results.means[name][measure] == estimate.value[column]
            assert results.estimators[name][measure] == method.estimator
            assert results.intervals[name][measure] == (estimate.low[column], estimate.high[column])
            scores = estimate.by_topic[estimate.is_scored, column].tolist()
            assert list(results.by_topic[name][measure].values()) == scores


def assert_recomputed_scores(path, runs, monkeypatch):
    """With no published score to look up, the release's pools must give the same numbers."""
    published = qrelay.evaluate(path, runs, estimator="model")
    monkeypatch.setattr("qrelay.scoring.released.ReleaseScorer._look_up", lambda *_: None)
    recomputed = qrelay.evaluate(path, runs)
    for run, means in published.means.items():
        assert recomputed.means[run] == pytest.approx(means, abs=1e-9)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_own_runs_get_the_dashboards_scores_and_new_runs_an_interval(
    make_campaign, add_member, judge, track, release, make_run, monkeypatch, strategy
):
    labels = {"machine_labels": [track.qrels]} if strategy == "adaptive" else {}
    campaign = make_campaign(strategy=strategy, targets=[4, 8], min_grade=2, files=labels)
    judge(add_member(campaign), 27)
    path = release(campaign)

    assert_dashboard_scores(campaign, qrelay.evaluate(path, track.runs))
    assert_dashboard_scores(campaign, qrelay.evaluate(path, track.runs, estimator="model"), "model")
    results = qrelay.evaluate(path, [track.runs[0], make_run("new")])
    for measure, (low, high) in results.intervals["new"].items():
        assert low < results.means["new"][measure] < high
    assert results.estimators["r0"]["P@10"] == results.estimators["r0"]["nDCG@10"] == "model"
    is_mixed = results.estimators["r0"]["AP"] == "statap"
    assert any("add --estimator model" in note for note in results.notes) == is_mixed
    assert_recomputed_scores(path, track.runs, monkeypatch)


@pytest.mark.parametrize(("kind", "strategy"), [("adhoc", "statap"), ("diversity", "depth")])
@pytest.mark.parametrize("run_count", [1, 4])
def test_a_release_of_one_nonrelevant_judgment_still_scores(
    make_campaign, add_member, track, release, make_run, kind, strategy, run_count
):
    runs = track.runs[:run_count]
    campaign = make_campaign(kind=kind, strategy=strategy, targets=[4, 8], files={"runs": runs})
    answer_next(add_member(campaign), grade=0)
    path = release(campaign)

    assert_dashboard_scores(campaign, qrelay.evaluate(path, runs))
    assert all(0 <= mean <= 1 for mean in qrelay.evaluate(path, make_run("n")).means["n"].values())


def test_a_new_run_gets_the_score_that_it_would_get_as_a_late_run(
    make_campaign, add_member, judge, track, release, make_run
):
    campaign = make_campaign(strategy="adaptive", targets=[6], files={"runs": track.runs[2:]})
    judge(add_member(campaign))
    new = make_run("new")
    estimated = qrelay.evaluate(release(campaign), new)

    import_now(campaign, {"runs": [new]})

    late = qrelay.evaluate(release(campaign), new)
    assert estimated.unpooled["new"] > late.unpooled["new"] == 0
    assert estimated.means["new"] == pytest.approx(late.means["new"], abs=1e-3)


def test_runs_whose_documents_had_no_text_are_still_recognised(
    make_campaign, add_member, judge, track, release, tmp_path
):
    lines = track.documents.read_text().splitlines(keepends=True)
    documents = write(tmp_path, "".join(lines[::2]), "docs.jsonl")
    campaign = make_campaign(files={"documents": [documents]}, skip_missing=True)
    judge(add_member(campaign), 12)

    assert_dashboard_scores(campaign, qrelay.evaluate(release(campaign), track.runs))


def test_a_diversity_release_scores_own_and_new_runs(
    make_campaign, add_member, judge, track, release, make_run, monkeypatch
):
    campaign = make_campaign(kind="diversity", min_grade=2)
    judge(add_member(campaign), 20)
    campaign.topics.update(subtopics=[{"id": name, "text": "An aspect"} for name in "123"])
    for judgment in Judgment.objects.filter(grade__gt=1):
        Judgment.objects.filter(pk=judgment.pk).update(subtopics=list("123"[judgment.pk % 3 :]))
    path, new = release(campaign), make_run("new")

    assert_dashboard_scores(campaign, qrelay.evaluate(path, track.runs))
    alone, together = qrelay.evaluate(path, new, "NRBP"), qrelay.evaluate(path, [*track.runs, new])
    low, high = alone.intervals["new"]["NRBP"]
    assert low < alone.means["new"]["NRBP"] == together.means["new"]["NRBP"] < high
    assert_recomputed_scores(path, track.runs, monkeypatch)


def test_a_session_campaign_with_no_first_lists_is_released_with_its_ad_hoc_scores(
    make_campaign, add_member, track, release, make_run, tmp_path
):
    lists = [make_run("s.RL2"), make_run("s.RL3")]
    topics = write(tmp_path, "".join(f"{topic}:mills:tide mills\n" for topic in track.grades))
    campaign = make_campaign(kind="session", files={"runs": lists, "topics": [topics]})
    judge_sessions(campaign, add_member(campaign), track.grades)

    assert_dashboard_scores(campaign, qrelay.evaluate(release(campaign), lists))


def test_a_session_release_scores_systems_and_tests_history_by_kind(
    make_campaign, add_member, track, release, make_run, tmp_path, monkeypatch
):
    own, new = ([make_run(f"{system}.RL{number}") for number in "123"] for system in "sn")
    topics = write(tmp_path, "".join(f"{topic}:mills:tide mills\n" for topic in track.grades))
    campaign = make_campaign(kind="session", files={"runs": own, "topics": [topics]})
    judge_sessions(campaign, add_member(campaign), track.grades)
    path = release(campaign)

    assert_dashboard_scores(campaign, qrelay.evaluate(path, own))
    done = CliRunner().invoke(main, ["evaluate", *map(str, [path, *own, *new]), "--json"])
    printed = json.loads(done.stdout)
    kinds = [(row["kind"], row["topics"]) for row in printed["history"] if row["system"] == "n"]
    assert kinds == [("all", 6), ("drifting", 2), ("specification", 4)]
    assert qrelay.evaluate(path, new[:2]).means["n.RL2"] == printed["runs"]["n.RL2"]
    assert qrelay.evaluate(path, new[1], "P@10").means["n.RL2"]["P@10"] == pytest.approx(
        printed["runs"]["n.RL2"]["P@10"], abs=0
    )
    # The campaign's RL2 after another first list is another session.
    mixed = qrelay.evaluate(path, [new[0], replace(qrelay.read_run(own[1]), name="n.RL2")])
    assert mixed.means["n.RL2"]["P@10"] == printed["runs"]["s.RL2"]["P@10"]
    assert mixed.means["n.RL2"]["nsDCG@10"] != printed["runs"]["s.RL2"]["nsDCG@10"]
    with pytest.raises(qrelay.InputError, match=r"needs the run n\.RL1"):
        qrelay.evaluate(path, new[1])
    assert_recomputed_scores(path, own, monkeypatch)


@pytest.mark.parametrize("measure", ["AP", "nDCG@10"])
def test_the_page_and_the_report_say_if_completed_qrels_differ_from_the_headline(
    make_campaign, add_member, judge, visit, release, measure
):
    campaign = make_campaign(strategy="statap", measure=measure)
    judge(add_member(campaign), 16)

    page = visit(campaign).read("exports/")
    report = zipfile.Path(release(campaign), "report.html").read_text("utf-8")

    for text in (page, report):
        assert "match the relevance model’s mean scores" in text
        assert ("relevance model’s scores, which differ" in text) == (measure == "AP")
    assert f"all_trec {campaign.name}-completed-qrels.txt RUN" in page
