from dataclasses import replace

import numpy as np
import pytest

import qrelay
from qrelay.estimators.new_runs import JudgedPools
from qrelay.releases import reusability
from qrelay.releases.release import PublishedScores, Release
from qrelay.releases.reusability import leave_out, measure_reusability
from tests.support.releases import make_runs, make_topic

LISTS = {"x": "abcd", "y": "cbef", "z": "ebag"}
GRADES = {"a": 1, "b": 0, "c": 2, "d": 1, "e": 0}


def list_judged(topic):
    return "".join(np.array(topic.pool.documents)[topic.judged])


def make_release(topics, names):
    headline = PublishedScores("AP", "model", [], [], None, np.zeros(0), np.zeros(0))
    return Release(JudgedPools(topics), names, [headline])


def test_in_a_depth_pool_a_run_takes_only_its_unique_documents():
    topic = make_topic("1", ["abcd", "cbea"], dict.fromkeys("abce", 1), depth=3)

    assert [list_judged(leave_out(topic, row)) for row in (0, 1)] == ["bce", "abc"]


def test_in_a_sparse_pool_a_run_takes_the_documents_that_it_ranks_best():
    topic = make_topic("1", ["abcd", "ebda"], dict.fromkeys("abd", 1))

    assert [list_judged(leave_out(topic, row)) for row in (0, 1)] == ["bd", "ab"]


def test_a_topic_is_not_left_with_no_judgments():
    assert list_judged(leave_out(make_topic("1", ["ab", "ba"], {"a": 1}), 0)) == "a"


def test_machine_labels_of_a_runs_unique_documents_leave_with_it():
    topic = replace(make_topic("1", ["ab", "bc"], {"b": 1}), machine_labels=np.ones(3))

    assert np.isnan(leave_out(topic, 0).machine_labels).tolist() == [True, False, False]


def test_a_left_out_run_gets_the_score_of_a_new_run():
    topics = [make_topic(topic, LISTS.values(), GRADES) for topic in "12"]
    remaining = {topic: {d: GRADES[d] for d in "abce"} for topic in "12"}
    others = make_runs(y=LISTS["y"], z=LISTS["z"])
    as_new = qrelay.evaluate(remaining, make_runs(x="abcd"), "AP", estimator="model", pool=others)

    tested = measure_reusability(make_release(topics, list(LISTS)))

    (x,) = (run for run in tested.runs if run.name == "x")
    assert x.removed_judgments == 2
    assert x.left_out_score == pytest.approx(as_new.means["x"]["AP"], abs=1e-3)
    assert tested.worst == x
    assert tested.rmse == pytest.approx(np.sqrt(np.mean([run.error**2 for run in tested.runs])))


def test_a_large_campaign_is_tested_on_a_sample(monkeypatch):
    monkeypatch.setattr(reusability, "MAX_RUNS", 2)
    monkeypatch.setattr(reusability, "MAX_REFITTED_JUDGMENTS", 2 * 6 * len(GRADES))
    topics = [make_topic(str(topic), LISTS.values(), GRADES) for topic in range(20)]

    tested = measure_reusability(make_release(topics, list(LISTS)))

    assert (tested.topic_count, len(tested.runs)) == (6, 2)


def test_one_run_cannot_be_left_out():
    assert measure_reusability(make_release([make_topic("1", ["ab"], {"a": 1})], ["x"])) is None
