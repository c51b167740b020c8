from datetime import timedelta

import pytest
from django.utils import timezone

from judging.assignments.dispatch import take_topic
from judging.assignments.manual import release_topic
from judging.budget.prices import Effort, Prices
from judging.models import Judgment, Overhead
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
