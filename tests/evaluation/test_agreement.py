"""The dashboard, the API, the exports, a release and `evaluate` give the same numbers.

Designs are drawn from a seed. Each strategy is tried finished and in progress, and some campaigns
get a late run.
"""

import csv
import io
from itertools import product
from random import Random

import numpy as np
import pytest

from evaluation.exports.bundle import write_bundle
from evaluation.exports.formats import EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.accounts.credentials import issue_token
from judging.assignments.dispatch import take_topic
from judging.campaigns.creation import create_campaign
from judging.desk.prefetch import next_document
from judging.desk.replay import replay_grades
from judging.desk.submissions import Submission, record_judgment
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.kinds import KINDS
from judging.selection.top_ups import distribute_top_up, top_up
from qrelay import evaluate
from qrelay.measures import parse_measure
from qrelay.strategies import STRATEGIES
from tests.support.track import write_run, write_track
from tests.support.visitors import with_token

MEASURES = {
    "adhoc": ["AP", "nDCG@5", "RR", "P@3", "R@10", "RBP(p=0.7)", "ERR@5", "Success@3"],
    "diversity": ["alpha_nDCG@5", "NRBP", "nDCG@5"],
    "session": ["nsDCG@5", "nDCG@5", "P@3"],
}
EVALUATE_NAMES = {"MAP": "AP", "Weighted MAP": "wMAP"}
# The CSV files have eight decimals.
TOLERANCE = 1e-8


def draw_designs():
    rng = Random(0)
    strategies = [("adhoc", name) for name in (*STRATEGIES, "statap", "million-query")]
    strategies += [
        (kind, name) for kind in ("diversity", "session") for name in ("depth", "statap")
    ]
    for number, ((kind, strategy), is_finished) in enumerate(product(strategies, [True, False])):
        design = {
            "kind": kind,
            "strategy": strategy,
            "measure": MEASURES[kind][number % len(MEASURES[kind])],
            "targets": rng.choice([[6], [3, 7], [3, 5, 12], [4, 30]]),
            "min_grade": rng.choice([1, 2, 3]),
            "seed": number,
        }
        name = f"{kind}-{strategy}-{design['measure']}-{'finished' if is_finished else 'begun'}"
        yield pytest.param(design, is_finished, id=name)


def write_files(folder, kind, seed):
    track = write_track(folder, topics=6, runs=3, documents=24, depth=14, seed=seed)
    # A topic with nothing relevant has no statAP score, unless it is judged in full.
    track.grades["1"] = dict.fromkeys(track.grades["1"], 0)
    if kind == "session":
        track.topics.write_text("".join(f"{topic}:mills:tide mills\n" for topic in track.grades))
        rng = np.random.default_rng(seed)
        track.runs = [
            write_run(folder / name, name, track.grades, noise=1, depth=14, rng=rng)
            for name in ("s.RL1", "s.RL2", "s.RL3")
        ]
    return track


def judge_topics(campaign, add_member, grades, stops):
    """Judge a topic for each stop, which is a number of judgments or None for all."""
    rng, kind = Random(campaign.seed), KINDS[campaign.kind]
    for number, stop in enumerate(stops):
        assignment, count = take_topic(add_member(campaign, f"Assessor {number}")), 0
        while count != stop and (document := next_document(assignment)):
            answer = {"grade": grades[assignment.topic.key][document.key]}
            if kind.has_reformulation:
                answer["first_query_grade"] = rng.randrange(3)
            if kind.has_subtopics and answer["grade"] >= campaign.min_grade:
                answer["subtopics"] = rng.sample("123", rng.randint(1, 2))
            if count and rng.random() < 0.05:
                answer = {"answer": "cannot", "reason": "Empty"}
            record_judgment(assignment, Submission(document=document.key, **answer))
            run_due_jobs(queue="picks")
            count += 1


def add_late_run(campaign, add_member, track):
    """Add a run and a top-up, and judge only part of that."""
    rng, path = np.random.default_rng(campaign.seed), track.topics.with_name("late")
    track.runs.append(write_run(path, "late", track.grades, noise=2, depth=14, rng=rng))
    assert import_now(campaign, {"runs": [path]}).status == "done"
    run_due_jobs(queue="picks")
    top_up(campaign, 9)
    distribute_top_up.work(campaign.pk)
    run_due_jobs(queue="picks")
    replay_grades(add_member(campaign, "Late"), track.grades, 4)


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def score_file(path, runs, measure, min_grade=None):
    means = evaluate(path, runs, measure, min_grade).means
    return {run: scores[measure] for run, scores in means.items() if measure in scores}


def list_sources(campaign, measure, estimator):
    """List the exports that must give a board's scores, each with the minimum grade to pass."""
    kind = KINDS[campaign.kind]
    definition = parse_measure(measure).definition
    is_own = not kind.has_ad_hoc_measures or definition.supports("diversity")
    if estimator == "judged" and is_own:
        return [(kind.qrels_export.name, kind.qrels_min_grade(campaign.min_grade))]
    if estimator == "judged" and measure != "wMAP":
        return [("qrels", campaign.min_grade)]
    if estimator == "statap":
        return [("graded-prels", None)] + [("prels", None)] * (definition.name in ("AP", "P"))
    return [("probabilities", None)] * (estimator == "model" and kind.exports_probabilities)


@pytest.mark.parametrize(("design", "is_finished"), list(draw_designs()))
def test_every_figure_agrees(design, is_finished, db, add_member, visit, export, tmp_path):
    track = write_files(tmp_path / "track", design["kind"], design["seed"])
    campaign = create_campaign("trial", **design)
    assert import_now(campaign, track.files).status == "done"
    campaign.refresh_from_db()
    if campaign.kind == "diversity":
        campaign.topics.update(subtopics=[{"id": name, "text": "An aspect"} for name in "123"])
    run_due_jobs(queue="picks")
    stops = [None] * 6 if is_finished else [None, None, None, 1, 2, 5]
    judge_topics(campaign, add_member, track.grades, stops)
    if campaign.kind == "adhoc" and campaign.seed % 3 == 0:
        add_late_run(campaign, add_member, track)
    dashboard = visit(campaign)
    api = with_token(issue_token(campaign.members.get(name="organiser"), "test"))
    files = {}
    for name, layout in EXPORTS.items():
        if not layout.explain_unavailable(campaign):
            files[name] = tmp_path / layout.file
            files[name].write_text(export(campaign, name))
    with (release := tmp_path / "release.zip").open("wb") as file:
        write_bundle(CampaignData(campaign), file)

    boards = api.get(f"/api/campaigns/{campaign.pk}/estimates").json()["boards"]

    headline = parse_measure(boards[0]["measure"].removeprefix("Weighted "))
    assert headline._replace(rel=None) == parse_measure(design["measure"])
    exported = read_csv(files["scores"].read_text())
    for board in boards:
        label, estimator = board["measure"], board["estimator"]
        scores = {run: score["estimate"] for run, score in board["runs"].items()}
        scores = pytest.approx(scores, abs=TOLERANCE)
        shown = dashboard.rows("runs/", "scores", measure=label, estimator=estimator)
        assert {row["Run"]: float(row[label]) for row in shown if row[label]} == scores
        rows = [row for row in exported if (row["measure"], row["estimator"]) == (label, estimator)]
        assert {row["run"]: float(row["score"]) for row in rows} == scores
        for end in ("low", "high"):
            ends = pytest.approx({run: by[end] for run, by in board["runs"].items()}, abs=TOLERANCE)
            assert {row["run"]: float(row[end]) if row[end] else None for row in rows} == ends
        measure = EVALUATE_NAMES.get(label, label)
        if board is next(other for other in boards if other["measure"] == label):
            assert score_file(release, track.runs, measure) == scores, ("release", label)
        for name, min_grade in list_sources(campaign, measure, estimator):
            assert score_file(files[name], track.runs, measure, min_grade) == scores, (name, label)

    if boards[0]["measure"] != "Weighted MAP":
        by_topic = read_csv(files["topic-scores"].read_text())
        for run, score in boards[0]["runs"].items():
            mean = np.mean([float(row[run]) for row in by_topic])
            assert mean == pytest.approx(score["estimate"], abs=TOLERANCE)
