"""Session campaigns, as in the TREC 2010 Session track: a query and its reformulation.

A system gives up to three runs: RL1 for the first query, RL2 for the reformulation alone, and RL3
for the reformulation given the first query.
"""

from collections.abc import Iterable, Sequence

from judging.kinds.base import CampaignKind, Grades, GradeScale, QrelsExport, read_grade
from judging.log.graded import GradedTopic, plain_qrels
from judging.models import Run
from qrelay.data.qrels import UNJUDGED, ByPair, Qrels, QrelsKind
from qrelay.data.runs import SESSION_LIST
from qrelay.data.topics import Topic
from qrelay.errors import InputError
from qrelay.scoring.results import Results
from qrelay.scoring.sessions import HistoryEffect, history_effects, kinds_of


class Session(CampaignKind):
    name = "session"
    label = "Session"
    qrels_kinds = (QrelsKind.SESSION,)
    scales = (GradeScale("first_query_grade", "First query"), GradeScale("grade", "Reformulation"))
    has_reformulation = True
    measures = ("nsDCG@{cutoff}", "nsDCG_dupes@{cutoff}", "nDCG@{cutoff}", "P@{cutoff}")
    measures_note = (
        "A system’s runs are named NAME.RL1, NAME.RL2 and NAME.RL3, and it needs the first. RL1 "
        "is scored by the grades for the first query. nsDCG scores RL1 followed by the list "
        "named; nsDCG_dupes gives no gain for a document that RL1 already showed."
    )
    has_ad_hoc_measures = False
    qrels_export = QrelsExport(
        "session-qrels",
        "Each judged document’s grades for the first query and for the reformulation.",
    )
    completed_command = "qrelay evaluate --min-grade {min_grade} {file} RUN..."

    def detects(self, topics: Sequence[Topic]) -> bool:
        return all(topic.reformulation for topic in topics)

    def check_topics(self, topics: Sequence[Topic]) -> None:
        for topic in topics:
            if not topic.reformulation:
                raise InputError(
                    f"Topic {topic.id} has one query, and a session needs two. "
                    "Write each topic as id:query:reformulation."
                )

    def check_run_name(self, name: str) -> None:
        if not SESSION_LIST.fullmatch(name):
            raise InputError(
                f"Run {name} does not say which list of a session it is. "
                "End its tag or its file's name with .RL1, .RL2 or .RL3."
            )

    def read_grades(self, qrels: Qrels, topic: str, document: str) -> Grades:
        first, second = qrels.grades[topic][document], qrels.second_grades[topic][document]
        return Grades(read_grade(second), first_query_grade=read_grade(first))

    def build_qrels(self, graded: Iterable[GradedTopic], min_grade: int = 1) -> Qrels:
        """Build session qrels. An imported document may be unjudged for one query."""
        first: ByPair[int] = {}
        second: ByPair[int] = {}
        for topic, entries, first_query_only in graded:
            pairs = {key: (entry.first_query_grade, entry.grade) for key, entry in entries.items()}
            pairs |= {key: (grade, None) for key, grade in first_query_only.items()}
            for document, pair in pairs.items():
                for table, grade in zip((first, second), pair, strict=True):
                    table.setdefault(topic.key, {})[document] = UNJUDGED if grade is None else grade
        return Qrels(first, QrelsKind.SESSION, second_grades=second)

    def build_run_qrels(self, graded: Iterable[GradedTopic], run_name: str) -> Qrels:
        match = SESSION_LIST.fullmatch(run_name)
        return self.build_qrels(graded) if match and match["list"] == "1" else plain_qrels(graded)

    def select_runs(self, runs: Sequence[Run]) -> list[Run]:
        """Select the lists of the systems that gave an RL1."""
        named = {run: match for run in runs if (match := SESSION_LIST.fullmatch(run.name))}
        systems = {match["system"] for match in named.values() if match["list"] == "1"}
        return [run for run, match in named.items() if match["system"] in systems]

    def test_history(
        self, results: Results, topics: Iterable[Topic], cutoff: int
    ) -> list[HistoryEffect]:
        return history_effects(results, kinds_of(topics), f"nDCG@{cutoff}")
