"""Diversity campaigns, as in the TREC Web track: assessors mark the subtopics a document covers."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import count

from judging.kinds.base import CampaignKind, Grades, QrelsExport
from judging.log.graded import GradedTopic
from judging.models import Topic
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topics import respell_topics, sort_topics


class Diversity(CampaignKind):
    name = "diversity"
    label = "Diversity"
    qrels_kinds = (QrelsKind.SUBTOPICS,)
    has_subtopics = True
    measures = (
        "alpha_nDCG@{cutoff}",
        "ERR_IA@{cutoff}",
        "P_IA@{cutoff}",
        "StRecall@{cutoff}",
        "NRBP",
        "AP_IA",
    )
    qrels_export = QrelsExport(
        "subtopic-qrels", "Which subtopics each judged document covers, as ndeval reads it."
    )
    completed_command = "ndeval -c -traditional {file} RUN"
    completed_note = "An inferred grade is written 00 or 01, which scorers read as 0 or 1."

    def prepare_qrels(self, qrels: Qrels, faceted: Collection[str]) -> Qrels:
        """Read column 2 as the subtopic, even if no document recurs to show that it is one."""
        if qrels.kind != QrelsKind.PLAIN:
            return qrels
        if qrels.subtopics:
            return replace(qrels, kind=QrelsKind.SUBTOPICS)
        # Column 2 is all 0, which suits only topics with no subtopics and irrelevant documents.
        grades = respell_topics(qrels.grades, faceted)
        if any(grade > 0 for topic in faceted for grade in grades.get(topic, {}).values()):
            return qrels
        unmarked = {t: {d: {"0": g} for d, g in by.items()} for t, by in qrels.grades.items()}
        return replace(qrels, kind=QrelsKind.SUBTOPICS, subtopics=unmarked)

    def read_grades(self, qrels: Qrels, topic: str, document: str) -> Grades:
        covered = (key for key, grade in qrels.subtopics[topic][document].items() if grade > 0)
        return super().read_grades(qrels, topic, document)._replace(subtopics=tuple(covered))

    def build_qrels(self, graded: Iterable[GradedTopic], min_grade: int) -> Qrels:
        """Build binary qrels: 1 where a document covers a subtopic, and 0 where it does not."""
        return Qrels.from_subtopics(
            {each.topic.key: mark_subtopics(each, min_grade) for each in graded}
        )

    def qrels_min_grade(self, min_grade: int) -> int:
        return 1


def mark_subtopics(graded: GradedTopic, min_grade: int) -> dict[str, dict[str, int]]:
    """Mark each document against all the topic's subtopics, even those that only qrels named.

    A relevant document that covers none of them covers the catch-all, so it stays relevant.
    """
    topic, entries, _ = graded
    catch_all = name_catch_all(topic)
    covered = {
        key: entry.subtopics or ([catch_all] if entry.is_relevant(min_grade) else [])
        for key, entry in entries.items()
    }
    known = {subtopic.id for subtopic in topic.subtopics}.union(*covered.values())
    subtopics = sort_topics(known or [catch_all])
    return {
        key: {subtopic: int(subtopic in own) for subtopic in subtopics}
        for key, own in covered.items()
    }


def name_catch_all(topic: Topic) -> str:
    """Name the subtopic that stands for whatever the listed ones leave out.

    It is 0, as the Web track calls the only subtopic of a topic that has none, unless 0 is listed.
    """
    listed = {subtopic.id for subtopic in topic.subtopics}
    return next(key for key in map(str, count()) if key not in listed)
