"""Read judgments of any kind, and a model's labels."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import decode_ids
from qrelay.data.qrels import ByPair, GradeProbabilities, Qrels, QrelsKind, Selection
from qrelay.formats.io import limits
from qrelay.formats.io.fields import QRELS_ROLES
from qrelay.formats.io.files import InputFile, open_file
from qrelay.formats.io.json_records import is_json
from qrelay.formats.qrels.layouts import LAYOUT, PRELS_METHODS, Layout, load_judgments
from qrelay.formats.tables.json_tables import read_json_table
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.formats.tables.pairs import Pairs
from qrelay.formats.tables.reader import Columns, open_table
from qrelay.wording import count_of, shorten

_PRELS_LAYOUT = "The columns of prels are: topic, document, grade, method, probability."
_AT_LEAST = re.compile(r"at_least_\d+", re.IGNORECASE)


def read_qrels(path: Path) -> Qrels:
    with open_file(path) as source:
        if is_json(source):
            return _read_json_qrels(source)
        table = open_table(source, QRELS_ROLES, LAYOUT)
        if not table.roles and table.width >= 6 and table.dialect.first_row[1] == "Q0":
            raise source.error(f"has {table.width} fields and Q0, like a run. {LAYOUT}")
        qrels = _build_qrels(*load_judgments(table))
        if not qrels.grades:
            raise source.error(f"holds no grades. {LAYOUT}")
        return replace(qrels, notes=tuple(table.notes))


def read_machine_labels(path: Path) -> ByPair[float]:
    """A model's grades or scores, laid out as judgments or as a run. They need not be whole."""
    with open_file(path) as source:
        if is_json(source):
            return read_json_table(source, "label")
        table = open_table(source, QRELS_ROLES, LAYOUT)
        if not table.roles and table.width >= 6:
            columns, layout = table.load([0, 2, 4]), {"topic": 0, "document": 2, "grade": 4}
        else:
            columns, layout = load_judgments(table)  # type: ignore[assignment]
        index = layout.get("grade", layout.get("probability"))
        if index is None:
            raise source.error("the header names no column of labels. Call it label or score.")
        labels = columns.numbers(index, "label", LAYOUT).tolist()
        return Pairs(columns, layout).gather(labels, "label")


def _read_json_qrels(source: InputFile) -> Qrels:
    table = read_json_table(source, "grade")
    for topic, grades in table.items():
        for document, grade in grades.items():
            if grade % 1 or abs(grade) > limits.GRADE:
                raise source.error(
                    f"the grade of {shorten(document)} in topic {shorten(topic)} is {grade}, "
                    "which is not a small whole number."
                )
    return Qrels({t: {d: int(g) for d, g in grades.items()} for t, grades in table.items()})


def _build_qrels(columns: Columns, layout: Layout) -> Qrels:
    if "probability" in layout and "method" not in layout and _is_forecast(columns, layout):
        return _read_forecasts(columns, layout)
    if "grade" not in layout:
        return _read_book(columns, layout)
    if columns.table.dialect.header:
        columns = _without_unrated(columns, columns.cells[layout["grade"]] != b"")
    if "second_grade" in layout or b":" in b"".join(columns.cells[layout["grade"]][:1]):
        return _read_sessions(columns, layout)
    pairs = Pairs(columns, layout)
    grades = columns.whole_numbers(layout["grade"], "grade", LAYOUT)
    if "method" in layout and "probability" in layout:
        draws = _read_draws(columns, layout)
        return Qrels(pairs.gather(grades), QrelsKind.PRELS, draws=pairs.gather(draws, "draw"))
    if "stratum" in layout:
        strata = pairs.gather(decode_ids(columns.cells[layout["stratum"]]), "stratum")
        return Qrels(pairs.gather(grades), QrelsKind.STRATIFIED, strata=strata)
    if "subtopic" in layout and _may_be_subtopics(columns, layout["subtopic"]):
        return _read_subtopics(pairs, decode_ids(columns.cells[layout["subtopic"]]), grades)
    return Qrels(pairs.gather(grades))


def _without_unrated(columns: Columns, rated: NDArray[np.bool_]) -> Columns:
    if unrated := int((~rated).sum()):
        columns.table.notes.append(f"Left out for having no grade: {count_of(unrated, 'row')}.")
    return columns.keep(rated)


def _may_be_subtopics(columns: Columns, index: int) -> bool:
    column = columns.cells[index]
    return bool(len(column)) and (column[0] not in (b"0", b"Q0") or (column != column[0]).any())


def _read_subtopics(pairs: Pairs, subtopics: list[str], grades: list[int]) -> Qrels:
    table: ByPair[dict[str, int]] = {topic: {} for topic in pairs.topics}
    rows = zip(pairs.topic_of_rows(), pairs.documents, subtopics, grades, strict=True)
    for row, (topic, document, subtopic, grade) in enumerate(rows):
        earlier = table[topic].setdefault(document, {}).setdefault(subtopic, grade)
        if earlier != grade:
            raise pairs.conflict(row, "grade", earlier, grade)
    qrels = Qrels.from_subtopics(table)
    # Column 2 may as well be a round of judging. Only a repeated document shows that it is not.
    repeats = any(len(by) > 1 for judged in table.values() for by in judged.values())
    return qrels if repeats else replace(qrels, kind=QrelsKind.PLAIN)


def _read_draws(columns: Columns, layout: Layout) -> list[Selection]:
    methods = columns.whole_numbers(layout["method"], "method", _PRELS_LAYOUT)
    unknown = ~np.isin(methods, PRELS_METHODS)
    columns.refuse(unknown, layout["method"], "method", f"not 0, 1, 2 or 4. {_PRELS_LAYOUT}")
    chances = columns.numbers(layout["probability"], "probability", _PRELS_LAYOUT)
    impossible = (chances < 0) | (chances > 1) | ((chances == 0) & (np.array(methods) != 0))
    columns.refuse(impossible, layout["probability"], "probability", "not above 0 and at most 1.")
    return list(map(Selection, methods, chances.tolist()))


def _read_sessions(columns: Columns, layout: Layout) -> Qrels:
    first, second = layout["grade"], layout.get("second_grade", -1)
    if second < 0:
        halves = [cell.partition(b":") for cell in columns.cells[first].tolist()]
        columns.cells[first] = np.array([half[0] for half in halves], object)
        columns.cells[second] = np.array([half[2] for half in halves], object)
    advice = "A session has a grade for each query, as in 2:1."
    pairs = Pairs(columns, layout)
    return Qrels(
        pairs.gather(columns.whole_numbers(first, "first grade", advice)),
        QrelsKind.SESSION,
        second_grades=pairs.gather(columns.whole_numbers(second, "second grade", advice)),
    )


def _is_forecast(columns: Columns, layout: Layout) -> bool:
    """Beside grades, a lone column of probabilities is somebody's extra."""
    return "grade" not in layout or any(map(_AT_LEAST.fullmatch, columns.table.dialect.header))


def _read_forecasts(columns: Columns, layout: Layout) -> Qrels:
    header = columns.table.dialect.header
    indices = [
        layout["probability"],
        *(n for n, name in enumerate(header) if _AT_LEAST.match(name)),
    ]
    chances = []
    for index in indices:
        values = columns.numbers(index, "probability", "")
        columns.refuse((values < 0) | (values > 1), index, "probability", "not between 0 and 1.")
        chances.append(values.tolist())
    forecasts = [GradeProbabilities(row[0], row[1:] or row) for row in zip(*chances, strict=True)]
    grades = [-1] * len(forecasts)
    if "grade" in layout:
        grades = columns.whole_numbers(layout["grade"], "grade", "Write -1 if unjudged.")
    pairs = Pairs(columns, layout)
    probabilities = pairs.gather(forecasts, "probability")
    return Qrels(pairs.gather(grades), QrelsKind.PROBABILITIES, probabilities=probabilities)


def _read_book(columns: Columns, layout: Layout) -> Qrels:
    """Quepid's book has a column for each judge. A pair gets the lower median of its ratings."""
    judges = [index for index in columns.cells if index > max(layout.values())]
    if not judges or (len(judges) > 1 and columns.table.dialect.header[:2] != ["query", "docid"]):
        raise columns.table.source.error("the header names no grade. Call that column grade.")
    ratings = np.column_stack([parse_numbers(columns.cells[judge]) for judge in judges])
    for judge in judges:
        columns.keep(columns.cells[judge] != b"").whole_numbers(judge, "grade", LAYOUT)
    counts = np.isfinite(ratings).sum(axis=1)
    grades = np.sort(ratings)[np.arange(len(counts)), (counts - 1) // 2][counts > 0]
    if disputed := int((np.fmax.reduce(ratings, 1) > np.fmin.reduce(ratings, 1)).sum()):
        note = f"Judges differ on {count_of(disputed, 'document')}: the lower median is taken."
        columns.table.notes.append(note)
    pairs = Pairs(_without_unrated(columns, counts > 0), layout)
    return Qrels(pairs.gather(grades.astype(int).tolist()))
