from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from judging.assignments.dispatch import take_topic
from judging.assignments.manual import assign_topic
from judging.desk.development import choose_query, offer_queries, record_list_times
from judging.desk.sync import open_desk
from judging.desk.write_ups import link_write_up
from judging.jobs.background import run_due_jobs
from qrelay.errors import InputError
from tests.support.answers import answer_next


class Author:
    """An assessor with the write-up page of one assignment open."""

    def __init__(self, assignment):
        self.assignment, self.member, self.client = assignment, assignment.assessor, Client()
        self.client.force_login(self.member.user)
        run_due_jobs(queue="picks")

    def post(self, page, **fields):
        address = reverse(page, args=[self.member.campaign_id, self.assignment.pk])
        return self.client.post(address, fields, follow=True)

    def write(self, text, **fields):
        fields |= {"description": text, "narrative": "Why", "active_seconds": 60}
        return self.post("write-topic", **fields)

    def give_back(self):
        return self.post("give-back-query")


@pytest.fixture
def topic(make_campaign):
    campaign = make_campaign(develops_topics=True, targets=[2], second_opinion_share=1)
    return campaign.topics.first()


@pytest.fixture
def ann(topic, add_member):
    return Author(choose_query(add_member(topic.campaign, "Ann"), topic.pk))


def description_of(topic):
    topic.refresh_from_db()
    return topic.description


def test_a_write_up_sent_twice_is_stored_and_timed_once(ann, topic):
    assert [ann.write("Need").status_code for _ in range(2)] == [200, 200]

    assert description_of(topic) == "Need"
    assert ann.member.overheads.count() == 1


def test_a_stale_page_shows_a_newer_text_before_it_replaces_it(ann, topic):
    opened = ann.client.get(link_write_up(ann.assignment)).context["form"]["replaces"].value()
    ann.write("Newer", replaces=opened)

    conflict = ann.write("Stale", replaces=opened)

    assert description_of(topic) == "Newer"
    assert all(text in conflict.text for text in ("Another text was saved", "Newer", "Stale"))
    ann.write("Stale", replaces=conflict.context["form"]["replaces"].value())
    assert description_of(topic) == "Stale"


def test_a_stale_offer_says_which_query_was_chosen_before(ann, topic):
    address = reverse("choose-query", args=[topic.campaign_id])

    page = ann.client.post(address, {"topic": topic.campaign.topics.last().pk}, follow=True)

    assert "already chosen this query" in page.text
    assert page.context["topic"] == topic


@pytest.mark.parametrize("has_lapsed", [False, True])
def test_only_the_new_holder_writes_a_topic_that_changed_hands(ann, topic, add_member, has_lapsed):
    bob = add_member(topic.campaign, "Bob")
    if has_lapsed:
        topic.assignments.update(expires_at=timezone.now() - timedelta(minutes=1))
    bob = Author(choose_query(bob, topic.pk) if has_lapsed else assign_topic(topic, bob))

    before = ann.write("By Ann")
    assert description_of(topic) == ""
    bob.write("By Bob")
    after = ann.write("By Ann")

    assert description_of(topic) == "By Bob"
    for refusal in (before, after):
        assert "no longer assigned to you" in refusal.text
        assert "By Ann" in refusal.text
        assert "By Bob" not in refusal.text


def test_an_old_page_works_once_the_topic_is_assigned_to_its_assessor_again(ann, topic):
    assign_topic(topic, ann.member)

    ann.write("Need")

    assert description_of(topic) == "Need"


@pytest.mark.parametrize("judgments", [1, 2])
def test_a_write_up_is_corrected_during_and_after_judging(ann, topic, judgments):
    ann.write("Tpyo")
    for _ in range(judgments):
        answer_next(ann.member, grade=1)

    page = ann.client.get(open_desk(ann.member).state.edit_url)
    ann.write("Typo")

    assert "Tpyo" in page.text
    assert description_of(topic) == "Typo"


def test_a_second_assessor_cannot_change_a_write_up(ann, topic, add_member):
    ann.write("By Ann")
    for _ in range(2):
        answer_next(ann.member, grade=1)
    topic.refresh_from_db()
    bob = Author(assign_topic(topic, add_member(topic.campaign, "Bob"), is_second_opinion=True))

    assert bob.write("By Bob").status_code == 400
    assert description_of(topic) == "By Ann"


def test_an_organisers_text_is_neither_changed_nor_given_back(ann, topic):
    topic.campaign.topics.update(description="Given")

    assert "The organiser provides" in ann.write("Mine").text
    assert "Only a query that you chose" in ann.give_back().text
    assert description_of(topic) == "Given"
    assert open_desk(ann.member).state.edit_url == ""


@pytest.mark.parametrize("is_written", [False, True])
def test_a_query_that_is_given_back_is_offered_again(ann, topic, is_written):
    if is_written:
        ann.write("Need")

    pages = [ann.give_back(), ann.give_back()]

    assert all("Choose a query" in page.text for page in pages)
    assert description_of(topic) == ""
    assert topic in offer_queries(ann.member)
    assert not topic.overheads.exists()


def test_a_query_with_a_judgment_cannot_be_given_back(ann, topic):
    ann.write("Need")
    answer_next(ann.member, grade=1)

    assert "Only a query that you chose" in ann.give_back().text
    assert description_of(topic) == "Need"


def test_an_old_page_cannot_give_back_another_assessors_topic(ann, topic, add_member):
    bob = Author(assign_topic(topic, add_member(topic.campaign, "Bob")))
    bob.write("By Bob")

    ann.give_back()

    assert description_of(topic) == "By Bob"
    assert topic.assignments.get(ended_at=None) == bob.assignment


def test_a_query_that_was_taken_back_is_neither_written_nor_chosen_again(ann, topic):
    topic.assignments.update(ended_at=timezone.now(), is_taken_back=True)

    assert "no longer assigned to you" in ann.write("Need").text
    assert topic not in offer_queries(ann.member)
    with pytest.raises(InputError):
        choose_query(ann.member, topic.pk)


def test_correcting_an_earlier_topic_leads_back_to_it_and_takes_no_time_from_the_next(ann, topic):
    ann.write("Tpyo")
    for _ in range(2):
        answer_next(ann.member, grade=1)
    assert take_topic(ann.member) is None
    choose_query(ann.member, offer_queries(ann.member)[0].pk)
    record_list_times(ann.member, "last_view", loading=1, viewing=9)

    page = ann.write("Typo")

    assert page.context["setup"]["initial"]["state"]["topic"]["description"] == "Typo"
    assert ann.member.overheads.filter(topic=None).count() == 2


def test_writing_up_an_assigned_topic_leads_straight_to_its_first_document(ann, topic, add_member):
    bob = Author(assign_topic(topic, add_member(topic.campaign, "Bob")))

    initial = bob.write("By Bob").context["setup"]["initial"]

    assert initial["state"]["assignment"] == bob.assignment.pk
    assert initial["state"]["documents"]
