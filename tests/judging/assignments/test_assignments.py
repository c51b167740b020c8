from datetime import timedelta

import pytest
from django.utils import timezone

from judging.assignments.dispatch import find_assignment, take_topic
from judging.assignments.manual import assign_topic, release_topic
from judging.desk import no_topic
from judging.desk.no_topic import explain_no_topic
from judging.desk.prefetch import next_document, prefetch_documents
from judging.desk.submissions import Submission, record_judgment
from judging.jobs.background import run_due_jobs
from judging.models import Assignment, Campaign, StoredPlan
from judging.selection.plans import plan_topic
from qrelay.errors import InputError
from qrelay.strategies import STRATEGIES
from tests.support.answers import answer_next


def expire(assignment):
    past = timezone.now() - timedelta(seconds=1)
    Assignment.objects.filter(pk=assignment.pk).update(expires_at=past)


def documents_of(assessor, role="first"):
    return set(assessor.judgments.filter(role=role).values_list("document", flat=True))


def test_assessors_get_different_topics_in_the_campaigns_order(campaign, add_member):
    taken = [take_topic(add_member(campaign, name)).topic for name in "abc"]

    assert taken == list(campaign.topics.order_by("position")[:3])


def test_an_assessor_stays_on_their_topic(campaign, add_member):
    ann = add_member(campaign)

    assert take_topic(ann) == take_topic(ann)


def test_a_topic_that_is_not_selected_is_never_given(campaign, add_member, judge):
    campaign.topics.exclude(key="3").update(is_selected=False)
    ann = add_member(campaign)

    judge(ann)

    assert {judgment.topic.key for judgment in ann.judgments.all()} == {"3"}
    assert explain_no_topic(ann) == no_topic.ALL_DONE


def test_the_next_person_continues_a_topic_whose_lease_expired(campaign, add_member, judge):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 3)
    expired = take_topic(ann)
    expire(expired)

    continued = take_topic(bob)
    prefetch = prefetch_documents(continued)

    assert continued.topic == expired.topic
    assert (prefetch.done, prefetch.total) == (3, 8)
    assert not documents_of(ann) & set(prefetch.documents)
    assert take_topic(ann).topic != expired.topic


def test_work_renews_a_lease(campaign, add_member):
    ann = add_member(campaign, "ann")
    assignment = take_topic(ann)
    document = next_document(assignment)
    expire(assignment)

    record_judgment(assignment, Submission(document=document.key, grade=1))

    assert take_topic(add_member(campaign, "bob")).topic != assignment.topic


def test_a_pause_lets_topics_end_but_opens_none(campaign, add_member, judge):
    ann = add_member(campaign)
    judge(ann, 3)
    Campaign.objects.update(status="paused")
    campaign.refresh_from_db()

    assert judge(ann) == 5
    assert explain_no_topic(ann) == no_topic.PAUSED


def test_no_topic_opens_that_the_budget_cannot_finish(make_campaign, add_member, judge):
    ann = add_member(make_campaign(budget=20))

    assert judge(ann) == 16
    assert explain_no_topic(ann) == no_topic.OUT_OF_BUDGET


def test_a_topic_is_not_given_before_it_is_planned(campaign, add_member):
    StoredPlan.objects.all().delete()
    ann = add_member(campaign)

    assert take_topic(ann) is None
    assert explain_no_topic(ann) == no_topic.PREPARING
    run_due_jobs(queue="picks")
    assert take_topic(ann)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_whole_campaign_can_be_judged_with_no_worker(make_campaign, add_member, track, strategy):
    ann = add_member(make_campaign(strategy=strategy, targets=[5]))

    while assignment := take_topic(ann):
        while document := next_document(assignment):
            grade = track.grades[assignment.topic.key][document.key]
            record_judgment(assignment, Submission(document=document.key, grade=grade))

    assert len(documents_of(ann)) == ann.judgments.count() == 30
    assert explain_no_topic(ann) == no_topic.ALL_DONE


def test_a_finished_topic_that_is_topped_up_comes_back(campaign, add_member, judge):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 8)
    topic = ann.judgments.first().topic
    campaign.topics.filter(pk=topic.pk).update(top_up=2)
    plan_topic.request(topic.pk)
    run_due_jobs(queue="picks")

    assignment = take_topic(bob)
    prefetch = prefetch_documents(assignment)

    assert (assignment.topic, prefetch.done, prefetch.total) == (topic, 8, 10)


def test_the_topic_of_an_excluded_assessor_starts_again(campaign, add_member, judge):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    judge(ann, 8)
    topic = ann.judgments.first().topic
    ann.is_excluded = True
    ann.save()
    plan_topic.request(topic.pk)
    run_due_jobs(queue="picks")

    assignment = take_topic(bob)
    prefetch = prefetch_documents(assignment)

    assert (assignment.topic, prefetch.done, prefetch.total) == (topic, 0, 8)
    assert take_topic(ann) is None


def test_a_share_of_topics_is_judged_again_by_someone_else(make_campaign, add_member, judge):
    campaign = make_campaign(second_opinion_share=0.5, targets=[4])
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")

    assert judge(ann) == 24
    assert explain_no_topic(ann) == no_topic.NONE_AVAILABLE
    assert judge(bob) / 4 == pytest.approx(3, abs=1)

    again = ann.judgments.filter(topic__in=bob.judgments.values("topic"))
    assert documents_of(bob, "second") == {judgment.document for judgment in again}
    assert explain_no_topic(ann) == no_topic.ALL_DONE


def test_a_second_opinion_is_continued_too(make_campaign, add_member, judge):
    campaign = make_campaign(second_opinion_share=1)
    ann, bob, cat = (add_member(campaign, name) for name in ("ann", "bob", "cat"))
    judge(ann, 8)
    judge(bob, 3)
    expire(take_topic(bob))

    judge(cat, 5)

    assert documents_of(bob, "second") | documents_of(cat, "second") == documents_of(ann)


def test_an_assigned_topic_waits_for_its_assessor(campaign, add_member):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    first = campaign.topics.order_by("position").first()

    assign_topic(first, bob)

    assert take_topic(ann).topic != first
    assert take_topic(bob).topic == first


def test_reassigning_keeps_what_was_judged(campaign, add_member):
    ann, bob = add_member(campaign, "ann"), add_member(campaign, "bob")
    topic = answer_next(ann, grade=1).topic

    assign_topic(topic, bob)

    assert next_document(find_assignment(ann, topic.key)) is None
    assert prefetch_documents(take_topic(bob)).done == 1


def test_a_released_topic_goes_to_the_next_assessor(campaign, add_member):
    assignment = take_topic(add_member(campaign, "ann"))

    release_topic(assignment)

    assert take_topic(add_member(campaign, "bob")).topic == assignment.topic


def test_nobody_is_assigned_a_second_opinion_on_their_own_work(campaign, add_member, judge):
    ann = add_member(campaign, "ann")
    judge(ann, 8)

    with pytest.raises(InputError, match="ann gave the first opinion"):
        assign_topic(ann.judgments.first().topic, ann, is_second_opinion=True)
