from datetime import timedelta

import pytest
from django.utils import timezone

from judging.assignments.dispatch import take_topic
from judging.assignments.manual import release_topic
from judging.budget.prices import Effort, Prices
from judging.budget.spending import topics_under_way
from judging.desk.no_topic import explain_no_topic
from judging.desk.prefetch import next_document
from judging.desk.submissions import Submission, record_judgment
from judging.models import Campaign, Judgment, Overhead
from tests.support.answers import answer_again, answer_next


@pytest.mark.parametrize(("budget", "judged"), [(0, 0), (7, 0), (16, 16), (23, 16), (None, 48)])
def test_only_whole_topics_that_fit_are_opened(make_campaign, add_member, judge, budget, judged):
    assert judge(add_member(make_campaign(budget=budget))) == judged


def test_what_topics_under_way_still_owe_is_held_back(make_campaign, add_member):
    campaign = make_campaign(budget=20)

    taken = [take_topic(add_member(campaign, name)) for name in ("Ana", "Ben", "Cy")]

    assert [assignment is not None for assignment in taken] == [True, True, False]


def test_a_topic_under_way_ends_though_the_budget_is_cut(make_campaign, add_member, judge):
    campaign = make_campaign(strategy="statap")
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "Ben")
    judge(ana, 3)
    release_topic(take_topic(ana))
    campaign.budget = 1
    campaign.save()

    assert judge(ben) == 5
    assert campaign.topics.exclude(finished_at=None).count() == 1


def test_second_opinions_are_paid_from_the_budget(make_campaign, add_member, judge):
    campaign = make_campaign(budget=24, second_opinion_share=1)

    assert judge(add_member(campaign, "Ana"), 16) == 16
    assert judge(add_member(campaign, "Ben")) == 8
    assert Prices(campaign).spent.judgments == 24


def test_a_pool_smaller_than_its_target_costs_only_its_size(make_campaign, add_member):
    assert take_topic(add_member(make_campaign(targets=[1000], budget=40)))


@pytest.mark.parametrize(("unit", "budget"), [("hours", 0.25), ("money", 10)])
def test_time_and_money_are_foreseen_at_the_measured_pace(make_campaign, add_member, unit, budget):
    campaign = make_campaign(budget=budget, budget_unit=unit, hourly_rate=1)
    ana = add_member(campaign, hourly_rate=40)

    # A topic takes 400 of the 900 seconds that there are.
    while take_topic(ana):
        answer_next(ana, grade=0, active_seconds=50)

    assert Prices(campaign).spent == Effort(16, pytest.approx(800 / 3600), pytest.approx(80 / 9))


def test_corrections_and_overhead_take_time_but_add_no_judgment(make_campaign, add_member):
    campaign = make_campaign(hourly_rate=36)
    ana = add_member(campaign)
    judgment = answer_next(ana, grade=1, active_seconds=10)
    answer_again(judgment, grade=2, active_seconds=20)
    answer_next(ana, answer="cannot", reason="Empty", active_seconds=30)
    Overhead.objects.create(assessor=ana, step="view", active_seconds=40)

    assert Prices(campaign).spent == Effort(1, pytest.approx(100 / 3600), pytest.approx(1))


def test_spending_is_the_same_once_the_older_log_is_remembered(make_campaign, add_member, judge):
    campaign = make_campaign()
    ana = add_member(campaign)
    judge(add_member(make_campaign("other")), 2)
    first = answer_next(ana, grade=1, active_seconds=10)
    Judgment.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert Prices(campaign).spent == Effort(1, pytest.approx(10 / 3600))

    answer_again(first, grade=2, active_seconds=20)
    answer_next(ana, grade=0, active_seconds=30)

    assert Prices(campaign).spent == Effort(2, pytest.approx(60 / 3600))
    Judgment.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert Prices(campaign).spent == Effort(2, pytest.approx(60 / 3600))


def work_in_turns(team, seconds):
    """Each assessor answers in turn, until the desk has a document for none of them."""
    while shown := [(a, d) for a in map(take_topic, team) if a and (d := next_document(a))]:
        for assignment, document in shown:
            answer = Submission(document=document.key, grade=0, active_seconds=seconds)
            record_judgment(assignment, answer)


@pytest.mark.parametrize(("unit", "budget"), [("hours", 0.25), ("money", 10)])
def test_slow_assessors_stop_within_the_budget_and_go_on_once_it_is_raised(
    make_campaign, add_member, judge, unit, budget
):
    campaign = make_campaign(strategy="statap", budget=budget, budget_unit=unit, hourly_rate=40)
    team = [add_member(campaign, name) for name in ("Ana", "Ben", "Cy")]

    # The three topics fit at the published pace, and would take 1,440 of the 900 seconds.
    work_in_turns(team, seconds=60)

    assert 0.7 * budget < Prices(campaign).spent.amount(unit) <= budget
    assert explain_no_topic(team[0]).code == "out-of-budget"
    Campaign.objects.update(budget=1.9 * budget)
    judge(team[0])
    assert campaign.topics.exclude(finished_at=None).count() >= 3
    assert not topics_under_way(campaign).exists()


def test_a_topic_is_priced_at_its_assessors_own_pace(make_campaign, add_member):
    campaign = make_campaign(budget=0.25, budget_unit="hours")
    quick, slow = add_member(campaign, "Ana"), add_member(campaign, "Ben")
    for assessor, seconds in [(quick, 2), (slow, 65)]:
        for _ in range(8):
            answer_next(assessor, grade=0, active_seconds=seconds)

    assert take_topic(slow) is None
    assert take_topic(quick)
