"""The records of release.json and pools.jsonl, with their versions and limits."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.qrels import UNJUDGED

# Raise it when a reader of the last format would misread the files. Format 1 had no manifest.
FORMAT = 2
# Raise it when the same release would give a run another score. The formulas of each earlier
# method must stay, for the releases that name it. Method 2 widens a new run's diversity and
# session intervals, as it does the others.
SCORING_METHOD = 2

MAX_RUNS = 1000
MAX_TOPICS = 100_000
MAX_TABLES = 100
MAX_GRADE = 9
MAX_TOPIC_DOCUMENTS = 200_000
MAX_SUBTOPICS = 100
MAX_DOCUMENTS = 20_000_000
# Runs times pooled documents, over all topics. Each takes two bytes of memory.
MAX_RANKS = 1_000_000_000
# The model's fit keeps a row of numbers for each judgment, with a column for each run.
MAX_JUDGMENTS, MAX_JUDGED_RANKS = 2_000_000, 100_000_000

# In a ranking, a document that is not in the pool.
OUTSIDE_POOL = -1

Grade = Annotated[int, Field(ge=0, le=MAX_GRADE)]
GradeOrUnjudged = Annotated[int, Field(ge=UNJUDGED, le=MAX_GRADE)]
# Far beyond any real label or score, and small enough to square.
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
RunScores = Annotated[list[Number], Field(max_length=MAX_RUNS)]
Ranking = Annotated[
    list[Annotated[int, Field(ge=OUTSIDE_POOL, lt=MAX_TOPIC_DOCUMENTS)]],
    Field(max_length=DEEPEST_RANK),
]


class Record(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class Versions(Record):
    """The fields that every format's manifest has."""

    format: int
    scoring_method: int
    qrelay: str = Field(pattern=r"^[\w.+!-]{1,40}$")


class TableRecord(Record):
    """The means of one table of published scores."""

    measure: str
    estimator: Literal["model", "statap", "judged"]
    rows: list[Annotated[int, Field(ge=0)]] = Field(max_length=MAX_RUNS)
    means: RunScores
    intervals: list[tuple[Number, Number]] | None = Field(max_length=MAX_RUNS)

    @model_validator(mode="after")
    def check_lengths(self) -> Self:
        _require_length("means", self.means, len(self.rows))
        _require_length("intervals", self.intervals, len(self.rows))
        return self


class Manifest(Versions):
    """The content of release.json."""

    kind: Literal["adhoc", "diversity", "session"]
    min_grade: int = Field(ge=1, le=MAX_GRADE)
    pool_depth: int = Field(ge=1, le=DEEPEST_RANK)
    topic_count: int = Field(ge=1, le=MAX_TOPICS)
    parameters: dict[str, Any]
    runs: list[str] = Field(min_length=1, max_length=MAX_RUNS)
    tables: list[TableRecord] = Field(min_length=1, max_length=MAX_TABLES)

    @model_validator(mode="after")
    def check_runs(self) -> Self:
        _require_unique("runs", self.runs)
        if any(row >= len(self.runs) for table in self.tables for row in table.rows):
            raise ValueError("a table has a row that is no run's")
        return self


class TopicRecord(Record):
    """One line of pools.jsonl."""

    topic: str
    documents: list[str] = Field(min_length=1, max_length=MAX_TOPIC_DOCUMENTS)
    # One entry for each document.
    grades: list[GradeOrUnjudged] = Field(fail_fast=True)
    machine_labels: list[Number | None] | None = Field(None, max_length=MAX_TOPIC_DOCUMENTS)
    # For each run, the position in `documents` of the document at each rank.
    rankings: list[Ranking] = Field(max_length=MAX_RUNS, fail_fast=True)
    excluded: list[str] = Field([], max_length=MAX_TOPIC_DOCUMENTS)
    # By document: its grade for each subtopic, or for a session's two queries.
    subtopic_grades: dict[str, Annotated[dict[str, Grade], Field(min_length=1)]] = {}
    session_grades: dict[str, tuple[GradeOrUnjudged, GradeOrUnjudged]] = {}
    reformulation_type: str = ""
    # One entry for each of the manifest's tables.
    weights: list[Annotated[float, Field(ge=0, le=1)]] = Field(max_length=MAX_TABLES)
    scores: list[RunScores | None] = Field(max_length=MAX_TABLES)

    @model_validator(mode="after")
    def check_documents(self) -> Self:
        _require_unique("documents", self.documents)
        _require_length("grades", self.grades, len(self.documents))
        _require_length("machine_labels", self.machine_labels, len(self.documents))
        if {*self.subtopic_grades, *self.session_grades}.difference(self.documents):
            raise ValueError("a judged document is not in the pool")
        subtopics = set().union(*self.subtopic_grades.values())
        _require_at_most("subtopics for a topic", len(subtopics), MAX_SUBTOPICS)
        return self

    def count_judgments(self) -> int:
        graded = len(self.grades) - self.grades.count(UNJUDGED)
        return max(graded, len(self.subtopic_grades), len(self.session_grades))

    def check_against(self, manifest: Manifest) -> None:
        """Raise `ValueError` unless the topic has the manifest's runs, tables and kind."""
        _require_length("rankings", self.rankings, len(manifest.runs))
        _require_length("weights", self.weights, len(manifest.tables))
        _require_length("scores", self.scores, len(manifest.tables))
        for scores, table in zip(self.scores, manifest.tables, strict=True):
            _require_length("scores", scores, len(table.rows))
        by_kind = {"diversity": self.subtopic_grades, "session": self.session_grades}
        if not by_kind.get(manifest.kind, True):
            raise ValueError(f"the topic has no {manifest.kind} judgments")


def check_totals(runs: int, topics: int, documents: int, judgments: int) -> None:
    """Raise `ValueError` if a release is over a limit on its whole size."""
    _require_at_most("topics", topics, MAX_TOPICS)
    _require_at_most("pooled documents", documents, MAX_DOCUMENTS)
    _require_at_most("judgments", judgments, MAX_JUDGMENTS)
    _require_at_most("runs times pooled documents", runs * documents, MAX_RANKS)
    _require_at_most("runs times judgments", runs * judgments, MAX_JUDGED_RANKS)


def _require_at_most(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise ValueError(f"there are more than {limit:,} {what}, which is the limit")


def _require_length(name: str, items: list[Any] | None, length: int) -> None:
    if items is not None and len(items) != length:
        raise ValueError(f"{name} has {len(items):,} entries, and must have {length:,}")


def _require_unique(name: str, items: list[str]) -> None:
    if len(set(items)) < len(items):
        raise ValueError(f"{name} has a repeated entry")
