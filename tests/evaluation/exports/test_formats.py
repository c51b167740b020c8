import csv
import io
import json
from itertools import groupby

import pytest
import pytrec_eval
from click.testing import CliRunner

from evaluation.exports.formats import EXPORTS
from evaluation.scores.estimates import estimate_campaign
from qrelay.errors import InputError
from qrelay.formats import read_qrels, read_topics
from qrelay_site.cli import main
from tests.support.answers import answer_again, answer_next


@pytest.fixture
def saved(export, tmp_path):
    def save(campaign, name):
        path = tmp_path / EXPORTS[name].file
        path.write_text(export(campaign, name), encoding="utf-8")
        return path

    return save


def evaluate(judgments, runs, *options):
    done = CliRunner().invoke(main, ["evaluate", *map(str, [judgments, *runs, *options]), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["runs"]


def dashboard_scores(campaign, measure, estimator):
    estimates = estimate_campaign(campaign)
    [table] = [table for table in estimates.tables if table.method == (measure, estimator)]
    return dict(zip((run.name for run in estimates.runs), table.estimate.value, strict=True))


def test_qrels_hold_the_current_grades_and_nothing_else(make_campaign, add_member, track, export):
    campaign = make_campaign(files={"machine_labels": [track.qrels]})
    ana = add_member(campaign)
    kept = answer_next(ana, grade=0)
    answer_again(changed := answer_next(ana, grade=1), grade=3)
    answer_next(ana, answer="cannot", reason="Empty")
    answer_again(answer_next(ana, grade=2), answer="undo")

    qrels = pytrec_eval.parse_qrel(io.StringIO(export(campaign, "qrels")))

    assert qrels == {kept.topic.key: {kept.document: 0, changed.document: 3}}


def test_gold_keeps_its_grade_and_leaves_only_with_a_judged_topic(
    make_campaign, add_member, judge, export, tmp_path
):
    gold = tmp_path / "gold.txt"
    gold.write_text("".join(f"{topic} 0 D{topic}-0 3\n" for topic in range(1, 7)))
    campaign = make_campaign(files={"gold": [gold]})
    ana = add_member(campaign)

    judge(ana, 9, grades={})

    assert ana.judgments.filter(role="check", grade=0).count() == 1
    [topic] = set(ana.judgments.values_list("topic__key", flat=True))
    assert f"{topic} 0 D{topic}-0 3\n" in export(campaign, "qrels")
    assert {line.split()[0] for line in export(campaign, "qrels").splitlines()} == {topic}
    assert ",imported,grade,3,,,,,,gold.txt," in export(campaign, "log")


def test_identical_documents_share_one_grade(make_campaign, add_member, export, track, tmp_path):
    documents = tmp_path / "same.tsv"
    documents.write_text("".join(f"{d}\tSame\n" for known in track.grades.values() for d in known))
    campaign = make_campaign(files={"documents": [documents]})

    topic = answer_next(add_member(campaign), grade=2).topic

    qrels = pytrec_eval.parse_qrel(io.StringIO(export(campaign, "qrels")))
    assert qrels == {topic.key: dict.fromkeys(topic.pool.documents, 2)}


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_prels_give_the_dashboards_statap_where_any_positive_grade_is_relevant(
    make_campaign, add_member, judge, saved, track, strategy
):
    campaign = make_campaign(strategy=strategy, min_grade=2)
    for name in ("Ana", "Ben"):
        judge(add_member(campaign, name), 21)

    prels = saved(campaign, "prels")

    lines = [line.split() for line in prels.read_text().splitlines()]
    assert [topic for topic, _ in groupby(line[0] for line in lines)] == list("123456")
    assert {line[2] for line in lines} == {"0", "2", "3"}
    scores = {run: found["AP"] for run, found in evaluate(prels, track.runs, "-m", "AP").items()}
    assert scores == pytest.approx(dashboard_scores(campaign, "MAP", "statap"))


def test_prels_are_refused_where_nothing_was_sampled(campaign, export, organise):
    with pytest.raises(InputError, match="depth strategy draws no random sample"):
        export(campaign, "prels")
    assert "draws no random sample" in organise(campaign).get("export", "prels").text


@pytest.mark.parametrize("measure", ["AP", "P@10", "nDCG@10"])
def test_probabilities_give_the_dashboards_scores_again(
    make_campaign, add_member, judge, saved, track, measure
):
    campaign = make_campaign(strategy="adaptive", min_grade=2)
    ana = add_member(campaign)
    answer_next(ana, answer="cannot", reason="Empty")
    judge(ana, 27)

    found = evaluate(saved(campaign, "probabilities"), track.runs, "-m", measure)

    shown = dashboard_scores(campaign, measure.replace("AP", "MAP"), "model")
    assert {run: scores[measure] for run, scores in found.items()} == pytest.approx(shown)


def test_subtopic_qrels_have_a_line_for_each_subtopic(make_campaign, add_member, export):
    campaign = make_campaign(kind="diversity")
    campaign.topics.update(subtopics=[{"id": "1", "text": "Where"}, {"id": "2", "text": "When"}])

    judged = answer_next(add_member(campaign), grade=3, subtopics=["2"])

    topic, document = judged.topic.key, judged.document
    assert export(campaign, "subtopic-qrels") == f"{topic} 1 {document} 0\n{topic} 2 {document} 1\n"


def test_session_qrels_have_both_grades(campaign, add_member, saved):
    campaign.kind = "session"
    campaign.save()

    judged = answer_next(add_member(campaign), grade=3, first_query_grade=1)

    qrels = read_qrels(saved(campaign, "session-qrels"))
    assert qrels.grades == {judged.topic.key: {judged.document: 1}}
    assert qrels.second_grades == {judged.topic.key: {judged.document: 3}}


def test_only_written_topics_leave_a_campaign_that_develops_them(make_campaign, saved):
    campaign = make_campaign(develops_topics=True)
    campaign.topics.filter(key="2").update(description="Racks & <kilns>", narrative="Not food.")

    [topic] = read_topics(saved(campaign, "topics"))

    assert (topic.id, topic.query, topic.description) == ("2", "kelp drying", "Racks & <kilns>")


def test_the_log_keeps_every_answer_as_inert_text(campaign, add_member, export):
    first = answer_next(add_member(campaign, "@Ana"), grade=1, note='=1+1,\n"two"')
    answer_again(first, answer="undo")

    rows = list(csv.DictReader(io.StringIO(export(campaign, "log"))))

    assert [(row["assessor"], row["answer"], row["note"]) for row in rows] == [
        ("'@Ana", "grade", '\'=1+1,\n"two"'),
        ("'@Ana", "undo", ""),
    ]


def test_scores_are_the_dashboards(campaign, add_member, judge, export):
    judge(add_member(campaign), 16)

    rows = csv.DictReader(io.StringIO(export(campaign, "scores")))

    wanted = (row for row in rows if (row["measure"], row["estimator"]) == ("MAP", "model"))
    scores = {row["run"]: float(row["score"]) for row in wanted}
    assert scores == pytest.approx(dashboard_scores(campaign, "MAP", "model"))


@pytest.mark.parametrize("judged", [0, 10])
def test_every_file_on_the_page_downloads(
    make_campaign, add_member, judge, organise, export, judged
):
    campaign = make_campaign(strategy="statap")
    judge(add_member(campaign), judged)
    organiser = organise(campaign)

    names = [name for name, *_ in organiser.get("exports").context["exports"]]

    assert len(names) == 9
    for name in names:
        assert organiser.get("export", name).getvalue().decode() == export(campaign, name)
