from dataclasses import astuple
from datetime import date, timedelta

import pytest
from django.utils import timezone

from evaluation.cost.forecast import DailyEffort, measure_daily_pace
from evaluation.cost.report import report_cost
from judging.budget.prices import Effort, Prices
from judging.models import Judgment, Overhead
from judging.selection.topic_subsets import select_topics
from tests.support.answers import answer_again, answer_next


def work(assessor, count, seconds, grade=0):
    return [answer_next(assessor, grade=grade, active_seconds=seconds) for _ in range(count)]


def test_an_unjudged_campaign_is_forecast_from_published_timings(campaign, organise):
    page = organise(campaign).get("cost").text

    assert "Nothing has been spent yet; expect about 12 minutes in total." in page
    assert "as the Million Query track measured it" in page
    assert report_cost(campaign).timings is None


def test_each_assessor_is_paid_at_their_own_rate(make_campaign, add_member, organise):
    campaign = make_campaign(hourly_rate=18, currency="EUR", budget=10, budget_unit="money")
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "=Ben")
    work(ana, 4, seconds=50)
    work(ben, 2, seconds=50)
    organiser = organise(campaign)

    organiser.post("cost", **{f"rate-{ben.pk}": "72"})

    rows = organiser.table("cost", "cost-by-assessor")
    paid = {name: float(row["EUR"]) for name, row in rows.items()}
    assert paid == pytest.approx({"Ana": 1, "'=Ben": 2, "All": 3})
    assert float(rows["All"]["Share of budget"]) == pytest.approx(0.3)


@pytest.mark.parametrize("rate", ["-1", "nan", "1e400", "a lot"])
def test_a_rate_that_is_no_amount_is_refused(campaign, organise, rate):
    organiser = organise(campaign)

    response = organiser.post("cost", **{f"rate-{organiser.member.pk}": rate})

    assert response.context["form"].errors
    assert campaign.members.get().hourly_rate is None


def test_the_report_adds_up_to_what_the_budget_enforces(make_campaign, add_member, judge):
    campaign = make_campaign(targets=[4, 8], hourly_rate=20, second_opinion_share=1)
    ana, ben = add_member(campaign, "Ana"), add_member(campaign, "Ben", hourly_rate=0)
    answer_again(answer_next(ana, grade=1, active_seconds=3), answer="undo", active_seconds=2)
    judge(ana, 14)
    judge(ben, 9)
    Overhead.objects.create(assessor=ana, step="refresh", active_seconds=7)

    cost = report_cost(campaign)

    for parts in (cost.by_assessor, cost.by_target, cost.by_topic, cost.days):
        total = sum((part.effort for part in parts), Effort())
        assert astuple(total) == pytest.approx(astuple(Prices(campaign).spent))
    assert astuple(cost.curve[-1].spent) == pytest.approx(astuple(cost.spent))


@pytest.mark.parametrize(("budget", "share"), [(None, 0), (30, 0), (None, 1), (50, 1)])
def test_the_forecast_comes_true(make_campaign, add_member, judge, budget, share):
    campaign = make_campaign(targets=[4, 8], budget=budget, second_opinion_share=share)
    team = [add_member(campaign, name) for name in ("Ana", "Ben")]
    judge(team[0], 10)
    forecast = report_cost(campaign).forecast

    while sum(judge(assessor, 4) for assessor in team):
        pass

    assert forecast.final.judgments == Prices(campaign).spent.judgments
    assert report_cost(campaign).forecast.days_left == 0


def test_the_summary_names_spending_budget_and_finish(make_campaign, add_member):
    campaign = make_campaign(targets=[20], budget=80, hourly_rate=36)
    *_, last = work(add_member(campaign), 21, seconds=30)
    Judgment.objects.exclude(pk=last.pk).update(created_at=timezone.now() - timedelta(days=1))

    assert report_cost(campaign).sentence == (
        "21 judgments took 10 minutes and cost 6.30 USD, 26% of the budget; expect about 24.00 USD "
        "in total, within 3 more days, with 2 topics beyond the budget."
    )


@pytest.mark.parametrize("seconds", [0.2, 60])
def test_one_grade_gives_no_date_and_hardly_moves_the_total(campaign, add_member, seconds):
    work(add_member(campaign), 1, seconds)

    cost = report_cost(campaign)

    assert "day" not in cost.sentence
    assert cost.forecast.final.hours == pytest.approx(48 * 15 / 3600, rel=0.4)


def test_the_forecast_stops_where_a_budget_of_hours_will(make_campaign, add_member):
    campaign = make_campaign(targets=[20], budget=0.25, budget_unit="hours")
    ana = add_member(campaign)
    work(ana, 10, seconds=60)

    final = report_cost(campaign).forecast.final

    assert (final.judgments, final.hours) == (pytest.approx(15, abs=1), pytest.approx(0.25))
    select_topics(campaign, "random", 0)
    work(ana, 4, seconds=60)
    assert "does not cover the work that is left" in report_cost(campaign).sentence


def test_each_topic_has_its_cost(make_campaign, add_member, organise):
    campaign = make_campaign(hourly_rate=36)
    ana = add_member(campaign)
    slow, quick = work(ana, 8, seconds=20)[0].topic, work(ana, 2, seconds=5)[0].topic
    Overhead.objects.create(assessor=ana, topic=slow, step="topic", active_seconds=40)
    Overhead.objects.create(assessor=ana, step="view", active_seconds=30)

    rows = organise(campaign).table("cost", "cost-by-topic")

    assert [(key, row["Judgments"], float(row["USD"])) for key, row in rows.items()] == [
        (slow.key, "8", pytest.approx(2)),
        ("No topic", "0", pytest.approx(0.3)),
        (quick.key, "2", pytest.approx(0.1)),
    ]
    assert rows[slow.key]["Query"] == slow.query


def test_the_daily_pace_is_that_of_the_last_week_with_its_days_off():
    days = [
        DailyEffort(date(2020, 3, day), Effort(count))
        for day, count in [(1, 900), (9, 40), (15, 30), (16, 1)]
    ]

    assert measure_daily_pace(days) == 10
    assert measure_daily_pace(days[:1]) is None


def test_the_tracks_tables_split_by_category_and_target(campaign, add_member, organise):
    ana = add_member(campaign)
    long = work(ana, 8, seconds=20, grade=1)[0].topic
    work(ana, 16, seconds=5)
    spare = campaign.topics.filter(judgments=None).first()
    campaign.topics.filter(pk__in=[long.pk, spare.pk]).update(categories={"length": "long"})
    for step, seconds in [("view", 10), ("view", 12), ("topic", 70)]:
        Overhead.objects.create(assessor=ana, topic=long, step=step, active_seconds=seconds)
    organiser = organise(campaign)

    def column(table, label):
        return [float(row[label]) for row in organiser.table("cost", table).values()]

    assert list(organiser.table("cost", "topics")) == [
        "length: long",
        "length: short",
        "All topics",
    ]
    assert column("topics", "Target 8") == [1, 2, 3]
    assert column("seconds-per-judgment", "Target 8") == pytest.approx([20, 5, 10])
    assert column("share-relevant", "All") == pytest.approx([1, 0, 1 / 3])
    assert column("query-overhead", "View") == [22, 22]
    assert report_cost(campaign).timings == (92, {8: pytest.approx(10)})
    assert organiser.get("cost", download="spending")["Content-Type"].startswith("image/svg")


def test_topics_that_are_left_out_are_not_called_judged(campaign):
    select_topics(campaign, "random", 0)

    assert "no selected topic is left to judge" in report_cost(campaign).sentence
