"""Agreement in campaigns whose answers hold more than one grade."""

import zipfile
from io import BytesIO

import pytest
from django.utils.html import strip_tags

from evaluation.exports.bundle import write_bundle
from evaluation.quality.assessors import assess_assessors
from evaluation.quality.report import report_quality
from evaluation.scores.campaign_data import CampaignData
from judging.models import Campaign
from tests.support.answers import answer_next

GRADES = [1, 1, 2, 2]


@pytest.fixture
def judge_twice(make_campaign, add_member):
    """Two assessors give the same `GRADES` on one topic, and each their own values of one field."""

    def judge(kind, field, firsts, seconds):
        campaign = make_campaign(targets=[4], second_opinion_share=1)
        Campaign.objects.update(kind=kind)
        campaign.refresh_from_db()
        campaign.topics.update(subtopics=[{"id": key, "text": "An aspect"} for key in "12"])
        for name, values in [("Ana", firsts), ("Ben", seconds)]:
            assessor = add_member(campaign, name)
            for grade, value in zip(GRADES, values, strict=True):
                answer_next(assessor, grade=grade, **{field: value})
        return campaign

    return judge


def read_release_report(campaign):
    file = BytesIO()
    write_bundle(CampaignData(campaign), file)
    return " ".join(strip_tags(zipfile.Path(file, "report.html").read_text()).split())


@pytest.mark.parametrize(
    ("kind", "field", "one", "other", "part"),
    [
        ("diversity", "subtopics", ["1"], ["2"], "Subtopics"),
        ("session", "first_query_grade", 0, 2, "First query"),
    ],
)
def test_equal_grades_are_no_agreement_if_the_rest_of_the_answer_differs(
    judge_twice, organise, kind, field, one, other, part
):
    campaign = judge_twice(kind, field, [one, other] * 2, [other, one] * 2)
    organiser = organise(campaign)

    both = organiser.table("quality", "agreement")["Ana and Ben"]
    parts = organiser.table("quality", "agreement-by-part")
    queue = organiser.get("next-disagreement", 0, on_relevance=1)
    report = read_release_report(campaign)

    # Each uses the same four answers once, so chance agreement is 1/4, and 1/2 without the grade.
    assert float(both["Same answer"]) == 0
    assert float(both["Kappa"]) == pytest.approx(-1 / 3)
    assert float(both["Kappa (binary)"]) == -1
    assert float(parts.pop(part)["Kappa"]) == -1
    assert [float(row["Kappa"]) for row in parts.values()] == [1]
    assert "Save the grade" in queue.text
    assert "the same answer for 0%, Cohen’s kappa -0.33" in report
    assert f"{part}: the same for 0%" in report


def test_subtopics_are_compared_for_each_document_and_subtopic(judge_twice, organise):
    firsts, seconds = [["1"], ["1", "2"], ["2"], ["1"]], [["1"], ["2", "1"], ["1", "2"], ["1"]]
    campaign = judge_twice("diversity", "subtopics", firsts, seconds)

    confusion = organise(campaign).table("quality", "confusion-subtopics")

    assert [list(row.values())[1:] for row in confusion.values()] == [["2", "1"], ["0", "5"]]
    assert report_quality(campaign).unadjudicated == 1


def test_first_query_grades_that_are_both_relevant_do_not_differ_on_relevance(judge_twice):
    quality = report_quality(
        judge_twice("session", "first_query_grade", [1, 0, 3, 3], [2, 1, 3, 3])
    )

    assert (quality.unadjudicated, quality.on_relevance) == (2, 1)


def test_an_adjudication_says_which_subtopics_a_relevant_document_covers(
    judge_twice, organise, export
):
    campaign = judge_twice("diversity", "subtopics", [["1"]] * 4, [["2"]] * 4)
    organiser = organise(campaign)
    address = organiser.get("next-disagreement", 0).redirect_chain[-1][0]

    refused = organiser.client.post(address, {"grade": 1})
    organiser.client.post(address, {"grade": 1, "subtopics": ["none of these"]})

    lines = [line.split() for line in export(campaign, "subtopic-qrels").splitlines()]
    assert "Select the subtopics" in refused.text
    assert sorted(key for _, key, _, grade in lines if grade == "1") == ["0", "1", "1", "1"]


@pytest.mark.parametrize(
    ("kind", "field", "known", "given", "exact", "binary"),
    [
        ("diversity", "subtopics", ["1"], [["1"], ["2"], ["1", "2"], ["1"]], 0.5, 0.5),
        ("diversity", "subtopics", ["1", "unlisted"], [["1"], ["1"], ["2"], ["1"]], 0.75, 0.75),
        ("diversity", "subtopics", ["unlisted"], [["1"], ["2"], ["1"], ["1"]], 1, 1),
        ("session", "first_query_grade", 2, [2, 3, 0, 1], 0.25, 0.75),
    ],
)
def test_gold_accuracy_compares_the_whole_answer(
    make_campaign, add_member, kind, field, known, given, exact, binary
):
    campaign = make_campaign()
    Campaign.objects.update(kind=kind)
    campaign.refresh_from_db()
    campaign.topics.update(subtopics=[{"id": key, "text": "An aspect"} for key in "12"])
    topic, ana = campaign.topics.first(), add_member(campaign, "Ana")
    for document, value in zip(topic.pool.documents, given, strict=False):
        topic.gold.create(document=document, grade=1)
        answer = {"document": document, "grade": 1}
        topic.judgments.create(role="imported", **answer, **{field: known})
        topic.judgments.create(role="check", assessor=ana, **answer, **{field: value})

    [stats] = assess_assessors(CampaignData(campaign))

    assert (stats.checks, stats.exact, stats.accuracy) == (4, exact, binary)
