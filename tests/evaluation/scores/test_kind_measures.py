import numpy as np
import pytest
from click.testing import CliRunner

from evaluation.exports.bundle import write_bundle
from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.estimates import estimate_campaign
from judging.kinds import KINDS
from judging.log.graded import read_graded
from judging.models import Judgment, Topic
from qrelay import evaluate
from qrelay_site.cli import main
from tests.evaluation.pages.test_pages import check_every_page_and_download
from tests.support.track import write_run


def assert_tables_equal(estimates, results):
    """The model's tables lead, and those that follow are the scores on the judgments alone."""
    count = len(results.measures)
    methods = [(m, estimator) for estimator in ("model", "judged") for m in results.measures]
    assert [table.method for table in estimates.tables[: 2 * count]] == methods
    for table in estimates.tables[count : 2 * count]:
        measure = table.method.measure
        means = {run: by[measure] for run, by in results.means.items() if measure in by}
        names = [estimates.runs[position].name for position in table.runs]
        assert dict(zip(names, table.estimate.value, strict=True)) == pytest.approx(means)


def run_release_command(campaign, runs, folder):
    """Score the runs from the campaign's release, and return the output."""
    with (folder / "release.zip").open("wb") as file:
        write_bundle(CampaignData(campaign), file)
    done = CliRunner().invoke(main, ["evaluate", *map(str, [folder / "release.zip", *runs])])
    assert done.exit_code == 0, done.output
    return done.stdout


def test_diversity_scores_are_those_of_the_run_files_on_the_subtopic_qrels(
    make_campaign, add_member, judge, visit, track, tmp_path
):
    campaign = make_campaign(kind="diversity", strategy="statap")
    judge(add_member(campaign), 20)
    campaign.topics.update(subtopics=[{"id": name, "text": "An aspect"} for name in "123"])
    for judgment in Judgment.objects.filter(grade__gt=0):
        ticks = ["1", "2", "3"][judgment.pk % 3 :][: judgment.grade]
        Judgment.objects.filter(pk=judgment.pk).update(subtopics=ticks)
    measures = ["alpha_nDCG@10", "ERR_IA@10", "P_IA@10", "StRecall@10", "NRBP", "AP_IA"]

    results = evaluate(
        KINDS["diversity"].build_qrels(read_graded(campaign), 1), track.runs, measures
    )

    assert_tables_equal(estimate_campaign(campaign), results)
    assert "alpha_nDCG@10" in run_release_command(campaign, track.runs, tmp_path)
    visitor = visit(campaign)
    assert "intervals for the uncertainty from unjudged documents" in visitor.read()
    assert "count as not relevant" in visitor.read("runs/", estimator="judged")
    assert "Runs by MAP" in visitor.read("runs/", measure="MAP")
    assert check_every_page_and_download(visitor, campaign)


@pytest.fixture
def lists(track, tmp_path):
    """Knowing the first query makes the system perfect."""
    rng = np.random.default_rng(0)
    return [
        write_run(tmp_path / name, name, track.grades, noise=noise, depth=12, rng=rng)
        for name, noise in [("s.RL1", 1), ("s.RL2", 9), ("s.RL3", 0.01)]
    ]


def judge_sessions(campaign, assessor, grades):
    for topic in campaign.topics.all():
        kind = "drifting" if topic.key in "12" else "specification"
        Topic.objects.filter(pk=topic.pk).update(categories={"kind": kind})
        for document in topic.pool.documents:
            grade = grades[topic.key][document]
            assessor.judgments.create(
                topic=topic, document=document, grade=grade, first_query_grade=(grade + 1) % 3
            )


def test_session_scores_are_those_of_the_run_files_on_the_session_qrels(
    make_campaign, add_member, visit, track, lists, tmp_path
):
    topics = tmp_path / "sessions.txt"
    topics.write_text("".join(f"{topic}:mills:tide mills\n" for topic in track.grades))
    campaign = make_campaign(kind="session", files={"runs": lists, "topics": [topics]})
    judge_sessions(campaign, add_member(campaign), track.grades)
    measures = ["nsDCG@10", "nsDCG_dupes@10", "nDCG@10", "P@10"]

    results = evaluate(KINDS["session"].build_qrels(read_graded(campaign)), lists, measures)

    assert_tables_equal(estimate_campaign(campaign), results)
    assert "nsDCG@10" in run_release_command(campaign, lists, tmp_path)
    visitor = visit(campaign)
    history = visitor.rows("runs/", "history")
    assert [(row["Kind"], row["Topics better"]) for row in history] == [
        ("all", "6"),
        ("drifting", "2"),
        ("specification", "4"),
    ]
    assert visitor.rows("runs/", "scores")[-1]["nsDCG@10"] == ""
    assert check_every_page_and_download(visitor, campaign)
