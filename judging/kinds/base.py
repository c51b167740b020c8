"""The interface through which imports, the desk, scores and exports depend on a campaign's kind."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from judging.log.graded import GradedTopic, plain_qrels
from judging.models import Run
from qrelay.data.qrels import UNJUDGED, Qrels, QrelsKind
from qrelay.data.topics import Topic
from qrelay.scoring.results import Results
from qrelay.scoring.sessions import HistoryEffect


class GradeScale(NamedTuple):
    """One grade that an assessor gives to each document."""

    # The field of `Judgment` that stores it.
    field: str
    label: str


class Grades(NamedTuple):
    """The fields of a `Judgment` that say how relevant its document is."""

    # None in a session, if only the first query was judged.
    grade: int | None
    first_query_grade: int | None = None
    subtopics: tuple[str, ...] = ()


def read_grade(grade: int) -> int | None:
    """Convert a file's grade. Junk (-2) was judged, and is not relevant."""
    return None if grade == UNJUDGED else max(0, grade)


class QrelsExport(NamedTuple):
    """The export of a kind's own qrels."""

    name: str
    description: str


class CampaignKind:
    """What differs between kinds of campaign. The defaults give one grade to each document."""

    # Campaign rows store it.
    name: str
    label: str

    # Importing.
    default_strategy: str = "depth"
    # The judgment files that it accepts, the usual one first.
    qrels_kinds: tuple[QrelsKind, ...] = (QrelsKind.PLAIN,)

    # Judging.
    scales: tuple[GradeScale, ...] = (GradeScale("grade", "Grade"),)
    has_subtopics: bool = False
    has_reformulation: bool = False

    # Scoring. Its own measures lead the dashboard; {cutoff} stands for the campaign's cutoff.
    measures: tuple[str, ...] = ()
    measures_note: str = ""
    # Whether MAP, P@k and nDCG@k are estimated as well.
    has_ad_hoc_measures: bool = True

    # Exporting.
    qrels_export: QrelsExport | None = None
    # How to score a run with the completed qrels, and how they mark an inferred grade.
    completed_command: str = "trec_eval -c -l {min_grade} -m all_trec {file} RUN"
    completed_note: str = "An inferred grade has E in column 2, which scorers ignore."
    exports_probabilities: bool = False

    def detects(self, topics: Sequence[Topic]) -> bool:
        """Say whether these topics make a campaign of this kind, if the organiser chose none."""
        return False

    def check_topics(self, topics: Sequence[Topic]) -> None:
        """Raise `InputError` unless a campaign of this kind can use these topics."""

    def check_run_name(self, name: str) -> None:
        """Raise `InputError` unless a run of this kind may have this name."""

    def prepare_qrels(self, qrels: Qrels, faceted: Collection[str]) -> Qrels:
        """Convert imported judgments for `read_grades`. The `faceted` topics list subtopics."""
        return qrels

    def read_grades(self, qrels: Qrels, topic: str, document: str) -> Grades:
        """Read one document's grades from imported judgments. All are None if it is unjudged."""
        return Grades(read_grade(qrels.grades[topic][document]))

    def build_qrels(self, graded: Iterable[GradedTopic], min_grade: int) -> Qrels:
        """Build the qrels that `measures`, `qrels_export` and completed qrels start from."""
        return plain_qrels(graded)

    def qrels_min_grade(self, min_grade: int) -> int:
        """Translate the campaign's minimum relevant grade to the scale of `build_qrels`."""
        return min_grade

    def format_completed_command(self, min_grade: int, file: str) -> str:
        return self.completed_command.format(min_grade=min_grade, file=file)

    def build_run_qrels(self, graded: Iterable[GradedTopic], run_name: str) -> Qrels:
        """Build qrels whose `grades` are for the query that this run answers."""
        return plain_qrels(graded)

    def select_runs(self, runs: Sequence[Run]) -> list[Run]:
        """Select the runs that `measures` can score."""
        return list(runs)

    def test_history(
        self, results: Results, topics: Iterable[Topic], cutoff: int
    ) -> list[HistoryEffect]:
        """Test whether systems gained from earlier queries, given the scores on `measures`."""
        return []
