import pytest
from django.urls import reverse

from evaluation.quality.report import report_quality
from evaluation.scores.estimates import estimate_campaign
from judging.assignments.dispatch import take_topic
from judging.jobs.background import run_due_jobs
from judging.models import Judgment
from qrelay.formats import read_qrels
from tests.support.answers import answer_next


def test_an_unjudged_campaign_says_what_will_be_shown(campaign, organise):
    organiser = organise(campaign)

    assert "Nobody has judged yet" in organiser.get("quality").text
    assert "Nothing to adjudicate" in organiser.get("next-disagreement", 0).text
    assert "No documents to review" in organiser.get("cannot-judge").text


def test_agreement_matches_hand_arithmetic(double_judged, organise):
    organiser = organise(double_judged)

    both = organiser.table("quality", "agreement")["Ana and Ben"]
    confusion = organiser.table("quality", "confusion")

    assert float(both["Same grade"]) == 0.5
    assert float(both["Kappa"]) == pytest.approx((8 - 3) / (16 - 3))
    assert list(confusion["0 Not relevant"].values())[1:] == ["1", "0", "1", "0"]


@pytest.mark.parametrize(("turn", "is_stable"), [(lambda g: g, True), (lambda g: 3 - g, False)])
def test_the_ranking_is_compared_under_both_opinions(
    make_campaign, add_member, judge, track, turn, is_stable
):
    campaign = make_campaign(targets=[12], second_opinion_share=1, min_grade=2)
    judge(add_member(campaign, "Ana"), 36)
    changed_grades = {
        t: {d: turn(g) for d, g in grades.items()} for t, grades in track.grades.items()
    }
    judge(add_member(campaign, "Ben"), 24, changed_grades)

    sensitivity = report_quality(campaign).sensitivity

    assert (sensitivity.topics, sensitivity.is_stable) == (2, is_stable)


def test_fast_and_inaccurate_work_is_flagged(make_campaign, add_member, judge, track, organise):
    gold = track.qrels.with_name("gold.txt")
    relevant = {t: [d for d, g in grades.items() if g][:3] for t, grades in track.grades.items()}
    gold.write_text(
        "".join(f"{t} 0 {d} {track.grades[t][d]}\n" for t in relevant for d in relevant[t])
    )
    campaign = make_campaign(targets=[12], files={"gold": [gold]})
    judge(add_member(campaign, "Ana"), 30)
    ben = add_member(campaign, "Ben")
    for _ in range(30):
        answer_next(ben, grade=0, active_seconds=0.5)

    rows = organise(campaign).table("quality", "assessors")

    assert (rows["Ana"]["Flags"], rows["Ana"]["Gold accuracy (exact grade)"]) == ("", "1.0")
    assert (rows["Ben"]["Flags"], rows["Ben"]["Gold checks"]) == ("too fast, inaccurate", "6")


def test_excluded_judgments_are_ignored_until_they_are_restored(
    campaign, add_member, judge, organise, export
):
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "Ben")
    judge(ana, 8)
    anas = export(campaign, "qrels")
    judge(ben, 11)
    both, organiser = export(campaign, "qrels"), organise(campaign)

    organiser.post("exclude", assessor=ben.pk)
    run_due_jobs(queue="picks")

    assert export(campaign, "qrels") == anas
    assert len(estimate_campaign(campaign).topics) == 1
    assert campaign.topics.exclude(finished_at=None).count() == 1
    assert not ben.assignments.filter(ended_at=None).exists()
    assert organiser.table("quality", "assessors")["Ben"]["Judgments"] == "11"

    organiser.post("restore", assessor=ben.pk)
    run_due_jobs(queue="picks")

    assert export(campaign, "qrels") == both
    assert campaign.topics.exclude(finished_at=None).count() == 2


def test_another_campaigns_assessor_cannot_be_excluded(make_campaign, add_member, organise):
    stranger = add_member(make_campaign("other"))

    page = organise(make_campaign()).post("exclude", assessor=stranger.pk)

    stranger.refresh_from_db()
    assert "Choose one of the campaign" in page.text
    assert not stranger.is_excluded


def test_assessors_reach_no_report(double_judged, client):
    client.force_login(double_judged.members.get(name="Ana").user)
    topic = take_topic(double_judged.members.get(name="Ana")).topic_id
    pages = [[name] for name in ("cost", "quality", "exclude", "restore", "cannot-judge")]
    pages += [["disagreements"], ["adjudicate", topic], ["next-disagreement", topic]]
    pages += [["exports"], ["export", "qrels"], ["release", 1]]

    for name, *arguments in pages:
        address = reverse(name, args=[double_judged.pk, *arguments])
        assert client.get(address).status_code == client.post(address).status_code == 404


def test_two_researchers_agree_as_counted_from_their_files(collections, make_campaign, add_member):
    folder = collections / "dl19-passage"
    first, second = (
        read_qrels(folder / "second-opinions" / f"assessor-{n}.txt").grades for n in (1, 2)
    )
    files = {"topics": [folder / "topics.tsv"], "documents": [folder / "docs.jsonl.gz"]}
    files |= {"runs": sorted((folder / "runs").iterdir())[:6]}
    campaign = make_campaign(files=files, skip_missing=True, min_grade=2)
    ana, ben = add_member(campaign, "One"), add_member(campaign, "Two")
    pairs = [
        (topic, document, first[topic.key][document], second[topic.key][document])
        for topic in campaign.topics.filter(key__in=first.keys() & second.keys())
        for document in first[topic.key].keys() & second[topic.key].keys() & {*topic.pool.documents}
    ]
    Judgment.objects.bulk_create(
        Judgment(topic=topic, document=document, assessor=assessor, role=role, grade=grade)
        for topic, document, *grades in pairs
        for assessor, role, grade in zip((ana, ben), ("first", "second"), grades, strict=True)
    )

    quality = report_quality(campaign)

    assert quality.overall.compared == len(pairs) > 100
    assert quality.unadjudicated == sum(one != other for *_, one, other in pairs)
    assert quality.sensitivity.tau > 0
