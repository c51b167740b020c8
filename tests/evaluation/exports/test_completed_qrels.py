import pytest
import pytrec_eval

from evaluation.scores.estimates import estimate_campaign
from judging.models import Judgment
from qrelay import evaluate
from qrelay.formats import read_qrels, read_runs
from tests.support.files import write
from tests.support.track import write_track


@pytest.mark.parametrize(
    ("measure", "name", "min_grade"), [("", "P_10", 1), ("RR", "recip_rank", 2)]
)
def test_pytrec_eval_gives_the_dashboards_scores(
    make_campaign, export, tmp_path, measure, name, min_grade
):
    track = write_track(tmp_path, topics=16)
    judged = tmp_path / "judged.txt"
    judged.write_text("".join(track.qrels.read_text().splitlines(keepends=True)[::4]))
    campaign = make_campaign(
        track=track, files={"qrels": [judged]}, measure=measure, min_grade=min_grade
    )
    names = {"MAP": "map", "nDCG@10": "ndcg_cut_10", measure or "P@10": name}

    lines = export(campaign, "completed-qrels").splitlines()

    people = [line for line in lines if line.split()[1] != "E"]
    assert people == export(campaign, "qrels").splitlines()
    evaluator = pytrec_eval.RelevanceEvaluator(
        pytrec_eval.parse_qrel(lines), names.values(), min_grade
    )
    tables = {table.method: table for table in estimate_campaign(campaign).tables}
    for row, run in enumerate(read_runs(track.runs)):
        lists = {t: {d: -float(r) for d, r in run.document_ranks(t).items()} for t in run.topics}
        by_topic = evaluator.evaluate(lists).values()
        for ours, theirs in names.items():
            mean = sum(scores[theirs] for scores in by_topic) / 16
            # One grade moves the mean RR of 16 topics by as much as 1/32.
            limit = 1 / 32 if ours == "RR" else 0.005
            assert mean == pytest.approx(tables[ours, "model"].estimate.value[row], abs=limit)


def test_export_page_offers_them_first(make_campaign, add_member, judge, organise):
    campaign = make_campaign(min_grade=2)
    judge(add_member(campaign), 10)

    page = organise(campaign).get("exports").text

    assert page.index("exports/completed-qrels") < page.index("exports/qrels")
    assert "trec_eval -c -l 2" in page


def test_campaign_with_no_judgment_infers_nothing(campaign, export):
    assert export(campaign, "completed-qrels") == ""


@pytest.mark.parametrize(("measure", "mark"), [("", " 01\n"), ("nDCG@10", " E ")])
def test_diversity_campaign_gets_the_qrels_that_its_measure_needs(
    make_campaign, add_member, judge, export, track, tmp_path, measure, mark
):
    campaign = make_campaign(kind="diversity", measure=measure)
    judge(add_member(campaign))
    campaign.topics.update(subtopics=[{"id": name, "text": "An aspect"} for name in "123"])
    for grade in (1, 2, 3):
        Judgment.objects.filter(grade=grade).update(subtopics=[str(grade)])

    text = export(campaign, "completed-qrels")

    headline = estimate_campaign(campaign).tables[0]
    name = headline.method.measure
    means = evaluate(write(tmp_path, text), track.runs, name).means
    assert mark in text
    assert [means[f"r{n}"][name] for n in range(4)] == pytest.approx(
        headline.estimate.value, abs=0.02
    )


def test_diversity_campaign_with_no_subtopics_still_marks_what_it_infers(
    make_campaign, add_member, judge, export, tmp_path
):
    campaign = make_campaign(kind="diversity")
    count = judge(add_member(campaign), 10)

    qrels = read_qrels(write(tmp_path, export(campaign, "completed-qrels")))

    assert qrels.count_grades() == count < qrels.inferred.count_grades()
