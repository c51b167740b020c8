"""The quality page's tables and plot."""

from collections.abc import Mapping
from functools import partial
from operator import attrgetter, itemgetter

from django.urls import reverse

from evaluation.exhibits import COUNT, SCORE, SHARE, Column, Table
from evaluation.plots.chart import GREY, Axis, Chart, Series
from evaluation.quality.assessors import Work
from evaluation.quality.report import Accord, Dispute, Quality
from evaluation.quality.sensitivity import Sensitivity
from judging.log.current import LogEntry, Role, read_current_judgments
from judging.models import Campaign, Judgment, Member, Topic

COEFFICIENT = ".2f"


def name_grades(campaign: Campaign) -> list[str]:
    return [f"{grade} {label}" for grade, label in enumerate(campaign.grade_labels)]


def word_verdict(opinion: Judgment, topic: Topic) -> list[str]:
    if opinion.grade is None:
        return [f"Cannot judge: {opinion.reason}"]
    grades = name_grades(topic.campaign)
    lines = [grades[opinion.grade]]
    if opinion.first_query_grade is not None:
        lines.append(f"For the first query: {grades[opinion.first_query_grade]}")
    covered = (each.text for each in topic.subtopics if each.id in opinion.subtopics)
    return [*lines, *(f"Covers: {text}" for text in covered)]


def assessors_table(quality: Quality, members: Mapping[int, Member]) -> Table:
    def name(work: Work) -> str:
        return members[work.assessor_id].name

    def state(work: Work) -> str:
        member = members[work.assessor_id]
        return "set aside" if member.is_excluded else "simulated" * member.is_simulated

    columns = [
        Column("Assessor", name, badge=state),
        Column("Flags", lambda work: ", ".join(work.flags) or None),
        Column("Judgments", attrgetter("judgments"), COUNT),
        Column("Median seconds", attrgetter("median_seconds"), ",.1f"),
        Column("Share relevant", attrgetter("share_relevant"), SHARE),
        Column("Gold checks", attrgetter("checks"), COUNT),
        Column("Gold: relevance right", attrgetter("accuracy"), SHARE),
        Column("Gold: grade right", attrgetter("exact"), SHARE),
    ]
    works = sorted(quality.assessors, key=lambda work: (not work.flags, name(work).casefold()))
    return Table("assessors", "Assessors", columns, works)


def agreement_table(quality: Quality, members: Mapping[int, Member]) -> Table:
    def names(accord: Accord) -> str:
        return " and ".join(sorted(members[pk].name for pk in accord.assessor_ids)) or "All"

    columns = [
        Column("Assessors", names),
        Column("Documents", attrgetter("documents"), COUNT),
        Column("Same grade", attrgetter("same_grade"), SHARE),
        Column("Kappa", attrgetter("kappa"), COEFFICIENT),
        Column("Kappa on relevance", attrgetter("binary_kappa"), COEFFICIENT),
        Column("Alpha", attrgetter("alpha"), COEFFICIENT),
    ]
    return Table("agreement", "Agreement", columns, [*quality.by_pair, quality.overall])


def confusion_table(quality: Quality, campaign: Campaign) -> Table:
    grades = name_grades(campaign)
    columns = [
        Column("First opinion", itemgetter(0)),
        *(Column(grade, itemgetter(place), COUNT) for place, grade in enumerate(grades, 1)),
    ]
    rows = [(grade, *counts) for grade, counts in zip(grades, quality.confusion, strict=True)]
    return Table("confusion", "First opinion against second", columns, rows)


def rankings_table(sensitivity: Sensitivity) -> Table:
    columns = [
        Column("Run", attrgetter("name")),
        Column("By first opinions", attrgetter("first"), SCORE),
        Column("Rank", attrgetter("first_rank"), COUNT),
        Column("By second opinions", attrgetter("second"), SCORE),
        Column("Rank by second", attrgetter("second_rank"), COUNT),
    ]
    title = f"{sensitivity.method.measure} by whose grades are used"
    return Table("rankings-by-opinion", title, columns, sensitivity.runs)


def rankings_chart(sensitivity: Sensitivity) -> Chart:
    first = [run.first for run in sensitivity.runs]
    second = [run.second for run in sensitivity.runs]
    ends = [min(first + second), max(first + second)]
    return Chart(
        "scores-by-opinion",
        "Each run’s score, by either opinion",
        Axis(f"{sensitivity.method.measure} by first opinions"),
        Axis("By second opinions"),
        [Series("A run", first, second, "dots"), Series("No change", ends, ends, "dashes", GREY)],
    )


def disputes_table(quality: Quality, campaign: Campaign) -> Table:
    def queue(dispute: Dispute) -> str:
        return reverse("next-disagreement", args=[campaign.pk, dispute.topic_id])

    keys = dict(campaign.topics.values_list("pk", "key"))
    columns = [
        Column("Topic", lambda dispute: keys[dispute.topic_id], link=queue),
        Column("Disagreements", attrgetter("documents"), COUNT),
        Column("On relevance", attrgetter("splits"), COUNT),
    ]
    return Table("disagreements", "To settle", columns, quality.disputes)


def rulings_table(campaign: Campaign) -> Table:
    keys, grades = dict(campaign.topics.values_list("pk", "key")), name_grades(campaign)
    standings = read_current_judgments(
        Judgment.objects.filter(topic__campaign=campaign, role=Role.ADJUDICATION)
    )
    columns = [
        Column("Topic", lambda ruling: keys[ruling.topic_id]),
        Column("Document", attrgetter("document"), link=partial(settling_page, campaign)),
        Column("Grade", lambda ruling: grades[ruling.grade]),
    ]
    rulings = [
        ruling for each in standings.values() for ruling in each.of(Role.ADJUDICATION).values()
    ]
    return Table("rulings", "Settled", columns, rulings[::-1])


def refusals_table(campaign: Campaign, refusals: list[Judgment]) -> Table:
    columns = [
        Column("Topic", attrgetter("topic.key")),
        Column("Document", attrgetter("document"), link=partial(settling_page, campaign)),
        Column("Assessor", attrgetter("assessor.name")),
        Column("Reason", attrgetter("reason")),
    ]
    return Table("cannot-judge", "Documents and reasons", columns, refusals)


def settling_page(campaign: Campaign, answer: LogEntry | Judgment, **query: str) -> str:
    query["document"] = answer.document
    return reverse("settle", args=[campaign.pk, answer.topic_id], query=query)
