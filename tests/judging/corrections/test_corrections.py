"""Reassigning, excluding and returning to the pool leave the grades and samples right."""

import csv
import io
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from evaluation.exports.formats import EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.assignments.dispatch import take_topic
from judging.assignments.manual import assign_topic
from judging.assignments.views import describe_open_assignments
from judging.corrections.adjudication import adjudicate
from judging.corrections.cannot_judge import cannot_judge_answers, return_to_pool
from judging.corrections.exclusion import set_excluded
from judging.desk.prefetch import next_document, prefetch_documents
from judging.desk.submissions import Submission, record_judgment
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Assignment, Judgment
from qrelay.strategies import STRATEGIES
from tests.support.answers import answer_again, answer_next
from tests.support.track import write_track

CANNOT = {"answer": "cannot", "reason": "In Welsh"}


@pytest.fixture(scope="module")
def track(tmp_path_factory):
    return write_track(tmp_path_factory.mktemp("track"), topics=1, documents=80, depth=60)


def export(campaign, name):
    return "".join(EXPORTS[name].write(CampaignData(campaign)))


def grades_of(campaign):
    lines = map(str.split, export(campaign, "qrels").splitlines())
    return {document: int(grade) for _, _, document, grade in lines}


def count_prels(campaign):
    return len(export(campaign, "prels").splitlines())


def is_finished(campaign):
    run_due_jobs(queue="picks")
    return campaign.topics.get().finished_at is not None


def test_a_late_grade_does_not_displace_the_holders(campaign, add_member):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    left = take_topic(ann)
    document = next_document(left).key
    assign_topic(left.topic, bob)
    given = answer_next(bob, grade=3)

    record_judgment(left, Submission(document=document, grade=0))
    assert grades_of(campaign) == {document: 3}
    answer_again(given, grade=2)
    assert grades_of(campaign) == {document: 2}


def test_an_upgrade_finds_the_late_answers_of_an_older_log(campaign, add_member, judge):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 2)
    left = take_topic(ann)
    document = next_document(left).key
    assign_topic(left.topic, bob)
    judge(bob)
    before = grades_of(campaign)
    late = record_judgment(left, Submission(document=document, grade=3 - before[document]))
    Judgment.objects.update(is_late=False)
    assert grades_of(campaign) != before

    import_module("judging.migrations.0006_late_answers_and_undo").mark_late_answers(apps, None)

    assert list(Judgment.objects.filter(is_late=True)) == [late]
    assert grades_of(campaign) == before


def test_a_late_cannot_judge_erases_nothing(campaign, add_member, judge):
    left = take_topic(add_member(campaign, "ann"))
    document = next_document(left).key
    Assignment.objects.update(expires_at=timezone.now())
    judge(add_member(campaign, "bob"))
    before = grades_of(campaign)

    record_judgment(left, Submission(document=document, **CANNOT))

    assert is_finished(campaign)
    assert grades_of(campaign) == before


@pytest.mark.parametrize("strategy", ["statap", "million-query"])
def test_an_exclusion_that_leaves_a_gap_in_the_sample_reopens_the_topic(
    make_campaign, add_member, judge, strategy
):
    campaign = make_campaign(strategy=strategy, targets=[12], second_opinion_share=1)
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 3)
    gap = answer_next(ann, **CANNOT).document
    assert (judge(ann), judge(bob)) == (9, 12)

    set_excluded(add_member(campaign, "olga"), ann)

    assert not is_finished(campaign)
    assert answer_next(bob, grade=1).document == gap
    assert is_finished(campaign)
    assert count_prels(campaign) == 12


def test_text_that_arrives_for_a_skipped_draw_reopens_the_topic(
    make_campaign, add_member, judge, track
):
    campaign = make_campaign(strategy="statap")
    pool = campaign.topics.get().pool
    gap = pool.documents[pool.sample.documents[1]]
    campaign.documents.filter(key=gap).delete()
    import_now(
        campaign, {"documents": [write_track(track.topics.parent / "few", 1, 1, 1).documents]}
    )
    run_due_jobs(queue="picks")
    ann = add_member(campaign)
    judge(ann)
    assert gap not in grades_of(campaign)

    import_now(campaign, {"documents": [track.documents]})

    assert not is_finished(campaign)
    assert answer_next(ann, grade=1).document == gap
    assert count_prels(campaign) == 8


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_returned_document_is_asked_for_though_another_was_adjudicated(
    make_campaign, add_member, judge, strategy
):
    campaign = make_campaign(strategy=strategy)
    ann, olga = add_member(campaign, "ann"), add_member(campaign, "olga")
    graded, returned = answer_next(ann, **CANNOT), answer_next(ann, **CANNOT)
    judge(ann)

    adjudicate(olga, graded.topic, graded.document, grade=1)
    return_to_pool(olga, cannot_judge_answers(campaign))

    assert not is_finished(campaign)
    assert answer_next(ann, grade=2).document == returned.document
    assert is_finished(campaign)
    assert campaign.topics.get().target == 8
    assert len(grades_of(campaign)) == 10
    assert "statap" not in STRATEGIES[strategy].estimators or count_prels(campaign) == 8


def test_a_returned_document_outside_the_sample_is_owed_beside_it(make_campaign, add_member, judge):
    campaign = make_campaign(strategy="statap", targets=[3])
    ann, olga = add_member(campaign, "ann"), add_member(campaign, "olga")
    judge(ann, 1)
    graded, undone = answer_next(ann, **CANNOT), answer_next(ann, grade=1)
    answer_next(ann, **CANNOT)
    adjudicate(olga, graded.topic, graded.document, grade=1)
    return_to_pool(olga, cannot_judge_answers(campaign))

    answer_again(undone, answer="undo")

    assert [row.progress.owed for row in describe_open_assignments(campaign)] == [2]
    assert judge(ann) == 2


def test_gold_that_the_worker_has_yet_to_see_is_shown_once(campaign, add_member, tmp_path):
    assignment = take_topic(add_member(campaign))
    planned = prefetch_documents(assignment).fallback[1]
    (gold := tmp_path / "gold.txt").write_text(f"1 0 {planned} 2\n")
    import_now(campaign, {"gold": [gold]})

    for _ in range(9):
        record_judgment(assignment, Submission(document=next_document(assignment).key, grade=1))

    assert prefetch_documents(assignment).tree is None
    assert Judgment.objects.filter(role="check").get().document == planned


def test_a_withdrawn_answer_can_be_given_again_under_a_later_assignment(campaign, add_member):
    ann = add_member(campaign, "ann")
    given = answer_next(ann, grade=1)
    assign_topic(given.topic, add_member(campaign, "bob"))
    assign_topic(given.topic, ann)

    answer_again(given, answer="undo")
    answer_again(given, grade=2)

    assert grades_of(campaign) == {given.document: 2}


def test_excluding_an_organiser_keeps_their_adjudications(campaign, add_member):
    olga, ann = add_member(campaign, "olga"), add_member(campaign, "ann")
    first, second = answer_next(ann, grade=0), answer_next(ann, grade=0)
    adjudicate(olga, first.topic, first.document, grade=3)

    set_excluded(olga, olga)
    adjudicate(olga, second.topic, second.document, grade=2)

    assert grades_of(campaign) == {first.document: 3, second.document: 2}
    log = csv.DictReader(io.StringIO(export(campaign, "log")))
    assert len({row["set_aside"] for row in log}) == 1


def test_an_exclusion_does_not_pass_a_begun_second_opinion_off_as_given(
    make_campaign, add_member, judge
):
    campaign = make_campaign(second_opinion_share=1)
    ann, bob, cat = (add_member(campaign, name) for name in ("ann", "bob", "cat"))
    judge(ann)
    judge(bob, 2)

    set_excluded(cat, ann)
    run_due_jobs(queue="picks")
    assign_topic(campaign.topics.get(), cat)

    assert take_topic(bob) is None
    assert (judge(cat), judge(bob)) == (6, 6)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_cannot_judge_can_become_a_grade_on_a_finished_topic(
    make_campaign, add_member, judge, strategy
):
    campaign = make_campaign(strategy=strategy)
    ann = add_member(campaign)
    skipped = answer_next(ann, **CANNOT)
    judge(ann)

    answer_again(skipped, grade=3)

    assert grades_of(campaign)[skipped.document] == 3
    assert is_finished(campaign)
