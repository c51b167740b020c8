"""The tables of disagreements, adjudications and documents that could not be judged."""

from functools import partial
from operator import attrgetter

from django.urls import reverse

from evaluation.caching.reports import CachedReport
from evaluation.charts.tables import COUNT, Column, DataTable
from evaluation.pages.rendering import Context
from evaluation.quality.page import name_grades
from evaluation.quality.report import QualitySummary, TopicDisagreements
from judging.kinds import kind_of
from judging.log.current import JudgmentRole, LogEntry, read_current_judgments
from judging.models import Campaign, Judgment, Topic


def build_disagreements_page(campaign: Campaign, cached: CachedReport[QualitySummary]) -> Context:
    return {
        "quality": cached.content,
        "disagreements": tabulate_disagreements(cached.content, campaign),
        "adjudications": tabulate_adjudications(campaign),
    }


def describe_answer(opinion: Judgment, topic: Topic) -> list[str]:
    """Describe an answer in lines of text, its grade first."""
    if opinion.grade is None:
        return [f"Cannot judge: {opinion.reason}"]
    grades = name_grades(topic.campaign)
    lines = [grades[opinion.grade]]
    if opinion.first_query_grade is not None:
        lines.append(f"For the first query: {grades[opinion.first_query_grade]}")
    covered = (each.text for each in topic.subtopics if each.id in opinion.subtopics)
    return [*lines, *(f"Covers: {text}" for text in covered)]


def tabulate_disagreements(quality: QualitySummary, campaign: Campaign) -> DataTable:
    def queue(disagreement: TopicDisagreements) -> str:
        return reverse("next-disagreement", args=[campaign.pk, disagreement.topic_id])

    keys = dict(campaign.topics.values_list("pk", "key"))
    columns = [
        Column("Topic", lambda disagreement: keys[disagreement.topic_id], link=queue),
        Column("Disagreements", attrgetter("documents"), COUNT),
        Column("On binary relevance", attrgetter("on_relevance"), COUNT),
    ]
    return DataTable("disagreements", "Waiting for adjudication", columns, quality.disagreements)


def tabulate_adjudications(campaign: Campaign) -> DataTable:
    keys, grades = dict(campaign.topics.values_list("pk", "key")), name_grades(campaign)
    current_by_topic = read_current_judgments(
        Judgment.objects.filter(topic__campaign=campaign, role=JudgmentRole.ADJUDICATION)
    )
    columns = [
        Column("Topic", lambda adjudication: keys[adjudication.topic_id]),
        Column("Document", attrgetter("document"), link=partial(link_adjudication, campaign)),
        Column("Grade", lambda adjudication: grades[adjudication.grade]),
    ]
    if kind_of(campaign).has_reformulation:
        columns.append(Column("For the first query", attrgetter("first_query_grade"), "d"))
    if kind_of(campaign).has_subtopics:
        columns.append(Column("Subtopics", lambda adjudication: ", ".join(adjudication.subtopics)))
    adjudications = [
        adjudication
        for each in current_by_topic.values()
        for adjudication in each.of(JudgmentRole.ADJUDICATION).values()
    ]
    return DataTable("adjudications", "Adjudicated", columns, adjudications[::-1])


def tabulate_cannot_judge(campaign: Campaign, answers: list[Judgment]) -> DataTable:
    columns = [
        Column("Topic", attrgetter("topic.key")),
        Column("Document", attrgetter("document"), link=partial(link_adjudication, campaign)),
        Column("Assessor", attrgetter("assessor.name")),
        Column("Reason", attrgetter("reason")),
    ]
    return DataTable("cannot-judge", "Documents and reasons", columns, answers)


def link_adjudication(campaign: Campaign, answer: LogEntry | Judgment, **query: str) -> str:
    """Build the URL of the page that adjudicates the answer's document."""
    query["document"] = answer.document
    return reverse("adjudicate", args=[campaign.pk, answer.topic_id], query=query)
