"""The campaign's measure leads its pages."""

import pytest

from evaluation.scores.estimates import estimate_campaign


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
