import pytest

from evaluation.exports.releases import freeze
from evaluation.quality.report import report_quality
from judging.jobs.background import run_due_jobs
from tests.support.answers import answer_again, answer_next


def grades_in(qrels):
    return sorted(int(line.split()[3]) for line in qrels.splitlines())


def test_the_queue_leads_through_every_disagreement(double_judged, organise, export):
    organiser = organise(double_judged)
    page = organiser.get("next-disagreement", 0)
    assert "&lt;i&gt;Ben&lt;/i&gt; saw 2" in page.text
    assert "All about" in page.text

    for _ in range(2):
        page = organiser.client.post(page.redirect_chain[-1][0], {"grade": 3}, follow=True)

    assert "end of the queue" in page.text
    assert grades_in(export(double_judged, "qrels")) == [0, 3, 3, 3]
    quality = report_quality(double_judged)
    assert (quality.unadjudicated, quality.adjudicated, quality.overall.same) == (0, 2, 0.5)


def test_the_queue_can_keep_to_disagreements_on_relevance(double_judged, organise):
    organiser = organise(double_judged)
    page = organiser.get("next-disagreement", 0, on_relevance=1)
    assert [opinion.grade for opinion, _ in page.context["opinions"]] == [0, 2]

    page = organiser.client.post(page.redirect_chain[-1][0], {"grade": 0}, follow=True)

    assert "end of the queue" in page.text


def test_the_latest_adjudication_counts_whoever_made_it(
    double_judged, organise, add_member, export
):
    organiser = organise(double_judged)
    address = organiser.get("next-disagreement", 0, on_relevance=1).redirect_chain[-1][0]
    other = add_member(double_judged, "Oscar", role="organiser")

    for member, grade in [(organiser.member, 3), (other, 1), (organiser.member, 2), (other, 9)]:
        organiser.client.force_login(member.user)
        organiser.client.post(address, {"grade": grade})

    assert grades_in(export(double_judged, "qrels")) == [0, 1, 2, 3]
    assert len(organiser.table("disagreements", "adjudications")) == 1
    organiser.client.force_login(organiser.member.user)
    assert "Adjudication, by Olga" in organiser.client.get(address).text


def test_subtopics_are_adjudicated_and_released(make_campaign, add_member, organise, export):
    campaign = make_campaign(kind="diversity", targets=[1], second_opinion_share=1)
    campaign.topics.update(subtopics=[{"id": "1", "text": "Where"}, {"id": "2", "text": "When"}])
    for name, covered in [("Ana", "1"), ("Ben", "2")]:
        answer_next(add_member(campaign, name), grade=1, subtopics=[covered])
    organiser = organise(campaign)
    page = organiser.get("next-disagreement", 0)
    assert "Covers: When" in page.text

    organiser.client.post(page.redirect_chain[-1][0], {"grade": 1, "subtopics": ["1", "2"]})

    assert grades_in(export(campaign, "subtopic-qrels")) == [1, 1]
    assert freeze(campaign).judgment_count == 1


@pytest.mark.parametrize("strategy", ["depth", "statap", "million-query"])
def test_a_document_returned_to_the_pool_is_asked_for_again(
    make_campaign, add_member, judge, organise, strategy
):
    campaign = make_campaign(strategy=strategy)
    ana, organiser = add_member(campaign), organise(campaign)
    judge(ana, 1)
    answer = answer_next(ana, answer="cannot", reason="In Welsh")
    judge(ana, 7)
    assert organiser.table("cannot-judge", "cannot-judge")[answer.topic.key]["Reason"] == "In Welsh"

    organiser.post("cannot-judge", answer=answer.pk)
    run_due_jobs(queue="picks")

    assert organiser.table("cannot-judge", "cannot-judge") == {}
    assert answer_next(add_member(campaign, "Ben"), grade=1).document == answer.document
    assert "Nothing was returned" in organiser.post("cannot-judge", answer=answer.pk).text
    assert list(organiser.table("cost", "cost-by-target")) == ["8", "All"]


def test_a_cannot_judge_answer_that_was_replaced_is_not_listed(campaign, add_member, organise):
    ana, organiser = add_member(campaign), organise(campaign)
    answer_again(answer_next(ana, answer="cannot", reason="Too hasty"), grade=1)
    answer = answer_next(ana, answer="cannot", reason="In Welsh")

    address = organiser.address("adjudicate", answer.topic_id)
    organiser.client.post(address, {"grade": 2}, query_params={"document": answer.document})

    assert organiser.table("cannot-judge", "cannot-judge") == {}
