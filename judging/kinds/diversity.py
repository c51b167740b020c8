"""Diversity campaigns, as in the TREC Web track: assessors mark the subtopics a document covers."""

from collections.abc import Iterable

from judging.kinds.base import CampaignKind, Grades, QrelsExport
from judging.log.graded import GradedTopic
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.topics import sort_topics

# What the Web track's files call the only subtopic of a topic that has none.
WHOLE_TOPIC = "0"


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
    completed_command = "ndeval -c -traditional completed-qrels.txt RUN"
    completed_note = "An inferred grade is written 00 or 01, which scorers read as 0 or 1."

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
    """Mark each document against all the topic's subtopics, even those that only qrels named."""
    topic, entries = graded
    covered = (entry.subtopics for entry in entries.values())
    subtopics = sort_topics({subtopic.id for subtopic in topic.subtopics}.union(*covered))
    if not topic.subtopics and subtopics in ([], [WHOLE_TOPIC]):
        return {
            key: {WHOLE_TOPIC: int(bool(entry.subtopics) or entry.is_relevant(min_grade))}
            for key, entry in entries.items()
        }
    return {
        key: {subtopic: int(subtopic in entry.subtopics) for subtopic in subtopics}
        for key, entry in entries.items()
    }
