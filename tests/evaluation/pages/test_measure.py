"""The campaign's measure leads its pages."""

import pytest

from evaluation.scores.estimates import estimate_campaign
from judging.campaigns.creation import create_campaign
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from qrelay import evaluate
from qrelay.measures.definition import Cutoff, MeasureDefinition
from qrelay.measures.inputs.probabilities import ExpectedScores
from qrelay.measures.registry import MEASURES


@pytest.mark.parametrize("strategy", ["adaptive", "statap"])
def test_pages_speak_of_the_measure(strategy, make_campaign, add_member, judge, visit):
    campaign = make_campaign(
        strategy=strategy, measure="nDCG@5", targets=[4, 8], second_opinion_share=1
    )
    judge(add_member(campaign, "Ana"))
    judge(add_member(campaign, "Ben"), 16)
    visitor = visit(campaign)

    for page in ("", "reliability/", "planning/", "topics/", "quality/", "settings/"):
        text = visitor.read(page)
        assert "nDCG@5" in text, page
        assert "MAP" not in text, page
    assert "Runs by nDCG@5" in visitor.read("runs/")


def test_the_cutoff_leaves_the_measure_alone(make_campaign, add_member, judge, visit):
    campaign = make_campaign(measure="nDCG@5", cutoff=5)
    judge(add_member(campaign), 8)

    visit(campaign).post("runs/cutoff/", cutoff=3)

    campaign.refresh_from_db()
    measures = [table.method.measure for table in estimate_campaign(campaign).tables]
    assert measures[:4] == ["nDCG@5", "MAP", "P@3", "nDCG@3"]


def test_the_model_leads_where_statap_lacks_the_measure(make_campaign, add_member, judge, visit):
    campaign = make_campaign(strategy="statap", measure="RR")
    judge(add_member(campaign), 16)

    methods = [table.method for table in estimate_campaign(campaign).tables]

    assert methods[0] == ("RR", "model")
    assert ("MAP", "statap") in methods
    assert ("RR", "statap") not in methods
    assert "Runs by RR" in visit(campaign).read("runs/", measure="RR", estimator="statap")


@pytest.mark.parametrize(
    ("measure", "headline"), [("AP", ("MAP", "statap")), ("P@5", ("P@5", "model"))]
)
def test_statap_leads_only_where_dropping_topics_does_not_inflate_the_measure(
    make_campaign, add_member, judge, measure, headline
):
    campaign = make_campaign(strategy="statap", measure=measure)
    judge(add_member(campaign), 16)

    assert estimate_campaign(campaign).tables[0].method == headline


def score(match, measure):
    hits = match.hits(measure.min_grade, measure.cutoff)
    return hits.total(0.5**hits.ranks)


def expect(ranks, levels, measure):
    gradient = (ranks > 0) * 0.5**ranks
    return ExpectedScores(gradient @ levels.sum(axis=1), gradient)


@pytest.mark.parametrize("strategy", ["adaptive", "statap"])
def test_a_measure_that_is_added_to_the_registry_can_lead(
    strategy, request, db, add_member, judge, visit, export, track, tmp_path
):
    MEASURES.append(MeasureDefinition("Halving", Cutoff.REQUIRED, plain=score, expected=expect))
    request.addfinalizer(MEASURES.pop)
    campaign = create_campaign("trial", measure="halving@5", strategy=strategy, targets=[4])
    import_now(campaign, track.files)
    run_due_jobs(queue="picks")
    campaign.refresh_from_db()

    judge(add_member(campaign), 12)

    assert "Runs by Halving@5" in visit(campaign).read()
    (path := tmp_path / "probabilities").write_text(export(campaign, "probabilities"))
    scores = [by["Halving@5"] for by in evaluate(path, track.runs, "Halving@5").means.values()]
    headline = estimate_campaign(campaign).tables[0].estimate
    assert headline.value == pytest.approx(scores)
    assert (headline.low < headline.high).all()
    assert export(campaign, "completed-qrels")
