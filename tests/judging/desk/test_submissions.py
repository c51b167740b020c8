import pytest
from pydantic import ValidationError

from judging.assignments.dispatch import take_topic
from judging.assignments.manual import assign_topic
from judging.desk.prefetch import next_document, prefetch_documents
from judging.desk.submissions import Submission, record_judgment
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Document, Judgment, TopicPool
from judging.selection.plans import plan_topic
from qrelay.errors import InputError
from tests.support.answers import answer_next


@pytest.fixture
def assignment(campaign, add_member):
    return take_topic(add_member(campaign))


def test_a_resent_submission_is_stored_once(assignment):
    submission = Submission(document=next_document(assignment).key, grade=2, active_seconds=7)

    assert record_judgment(assignment, submission) == record_judgment(assignment, submission)
    assert list(Judgment.objects.values_list("grade", "active_seconds")) == [(2, 7)]


def test_an_id_used_for_another_document_is_not_taken_for_a_resend(assignment):
    first, second, *_ = prefetch_documents(assignment).documents
    submission = Submission(document=first, grade=2)
    record_judgment(assignment, submission)

    with pytest.raises(InputError, match="Another judgment has this submission id"):
        record_judgment(assignment, submission.model_copy(update={"document": second}))


def test_a_pooled_document_that_was_not_given_is_rejected(assignment):
    given = prefetch_documents(assignment).documents
    other = next(key for key in assignment.topic.pool.documents if key not in given)

    with pytest.raises(InputError, match=f"Document {other} was not given to you"):
        record_judgment(assignment, Submission(document=other, grade=1))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"grade": 4}, "from 0 to 3"),
        ({}, "from 0 to 3"),
        ({"answer": "cannot", "reason": " "}, "Say why"),
        ({"answer": "undo", "grade": 0}, "takes no grade"),
        ({"grade": 1, "subtopics": ["9"]}, "no subtopic 9"),
        ({"grade": 1, "first_query_grade": 1}, "Only a session"),
    ],
)
def test_an_answer_that_makes_no_sense_is_rejected(assignment, fields, message):
    submission = Submission(document=next_document(assignment).key, **fields)

    with pytest.raises(InputError, match=message):
        record_judgment(assignment, submission)


@pytest.mark.parametrize("fields", [{"grade": True}, {"grade": -1}, {"active_seconds": "nan"}])
def test_a_submission_takes_only_real_numbers(fields):
    with pytest.raises(ValidationError):
        Submission(document="D", **fields)


def test_a_session_needs_both_grades(assignment):
    assignment.assessor.campaign.kind = "session"
    submission = Submission(document=next_document(assignment).key, grade=1)

    with pytest.raises(InputError, match="for its first query too"):
        record_judgment(assignment, submission)


def test_a_late_judgment_is_stored_whatever_happened_meanwhile(
    campaign, assignment, add_member, judge
):
    document = next_document(assignment).key
    bob = add_member(campaign, "bob")
    assign_topic(assignment.topic, bob)
    judge(bob, 8)
    Campaign.objects.update(status="paused", budget=1)

    late = record_judgment(assignment, Submission(document=document, grade=3))

    assert Judgment.objects.get(assessor=assignment.assessor) == late
    assert next_document(assignment) is None


def test_prefetched_documents_cannot_be_used_to_pass_the_target(make_campaign, add_member):
    assignment = take_topic(add_member(make_campaign(strategy="mtc", targets=[3])))
    *within, beyond = prefetch_documents(assignment).documents[:4]
    for document in within:
        record_judgment(assignment, Submission(document=document, grade=1))

    with pytest.raises(InputError, match="already has all the grades"):
        record_judgment(assignment, Submission(document=beyond, grade=1))
    record_judgment(assignment, Submission(document=within[0], grade=0))


def test_cannot_judge_does_not_count_towards_the_target(assignment):
    unjudged = answer_next(assignment.assessor, answer="cannot", reason="Broken")

    prefetch = prefetch_documents(assignment)

    assert (prefetch.done, prefetch.total, len(prefetch.fallback)) == (0, 8, 8)
    assert unjudged.document not in prefetch.documents


def test_undoing_a_topics_last_judgment_gives_the_topic_back(assignment, judge):
    judge(assignment.assessor, 8)
    last = Judgment.objects.latest("pk")

    record_judgment(assignment, Submission(document=last.document, answer="undo"))

    assert take_topic(assignment.assessor) == assignment
    assert next_document(assignment).key == last.document
    assert Judgment.objects.latest("pk").topic.finished_at is None


@pytest.mark.parametrize("strategy", ["mtc", "million-query", "adaptive", "statap"])
def test_the_document_prefetched_for_an_answer_is_the_one_that_follows_it(
    make_campaign, add_member, strategy
):
    ann = add_member(make_campaign(strategy=strategy))
    assignment = take_topic(ann)

    for grade in (2, 0, 0, 1, 3):
        tree = prefetch_documents(assignment).tree
        answer_next(ann, grade=grade)
        prefetched = tree.if_relevant if grade else tree.if_not_relevant
        assert next_document(assignment).key == prefetched.document


def test_identical_documents_are_judged_once(campaign, add_member, judge):
    Document.objects.filter(key__regex="[02468]$").update(digest=1)
    TopicPool.objects.update(duplicates=None)
    for topic in campaign.topics.all():
        plan_topic.request(topic.pk)
    run_due_jobs(queue="picks")
    ann = add_member(campaign)

    assert judge(ann, 8) == 8
    assert ann.judgments.filter(document__regex="[02468]$").count() == 1


def test_gold_documents_are_mixed_in_as_checks(make_campaign, add_member, judge, tmp_path):
    gold = tmp_path / "gold.txt"
    gold.write_text("".join(f"{t} 0 D{t}-{n} 2\n" for t in range(1, 7) for n in range(3)))
    ann = add_member(make_campaign(files={"gold": [gold]}))

    assert prefetch_documents(take_topic(ann)).total == 10
    assert judge(ann) == 60

    log = list(ann.judgments.order_by("pk"))
    is_check = [judgment.role == "check" for judgment in log]
    assert is_check == [judgment.document[3:] in ("0", "1", "2") for judgment in log]
    by_topic = [tuple(is_check[start : start + 10]) for start in range(0, 60, 10)]
    assert {sum(places) for places in by_topic} == {2}
    assert len(set(by_topic)) > 3


def test_a_pick_that_was_shown_in_place_of_gold_is_not_lost(make_campaign, add_member, tmp_path):
    gold = tmp_path / "gold.txt"
    gold.write_text("".join(f"{topic} 0 D{topic}-0 2\n" for topic in range(1, 7)))
    assignment = take_topic(add_member(make_campaign(targets=[4], files={"gold": [gold]})))
    assert prefetch_documents(assignment).total == 5
    # As if earlier plans had prefetched them.
    *shown, beyond = assignment.offered = [f"D{assignment.topic}-{n}" for n in range(1, 7)]
    assignment.save()

    for document in shown:
        record_judgment(assignment, Submission(document=document, grade=1))

    assert Judgment.objects.filter(role="first").count() == 5
    with pytest.raises(InputError, match="already has all the grades"):
        record_judgment(assignment, Submission(document=beyond, grade=1))
