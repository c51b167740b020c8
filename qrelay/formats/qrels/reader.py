"""Read relevance judgments of any kind, and machine labels."""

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
from qrelay.formats.qrels.design import read_min_grade, read_targets
from qrelay.formats.qrels.layouts import (
    ITERATIONS,
    LAYOUT,
    PRELS_METHODS,
    Layout,
    find_marked_rows,
    find_prefixed_rows,
    load_judgments,
)
from qrelay.formats.tables.json_tables import read_json_table
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.formats.tables.pairs import Pairs
from qrelay.formats.tables.reader import Columns, open_table
from qrelay.wording import count_of, shorten

_PRELS_LAYOUT = "The columns of prels are: topic, document, grade, method, probability."
_AT_LEAST = re.compile(r"at_least_\d+", re.IGNORECASE)


def read_qrels(path: Path) -> Qrels:
    """Read a file of judgments, detecting its kind from its content.

    The inferred grades of completed qrels are kept apart, in `Qrels.inferred`.
    """
    with open_file(path) as file:
        if is_json(file):
            return _read_json_qrels(file)
        table = open_table(file, QRELS_ROLES, LAYOUT)
        if not table.roles and table.width >= 6 and table.dialect.first_row[1] == "Q0":
            raise file.error(f"has {table.width} fields and Q0, like a run. {LAYOUT}")
        qrels = _separate_inferred(*load_judgments(table))
        if not qrels.grades and not qrels.inferred:
            raise file.error(f"holds no grades. {LAYOUT}")
        return replace(qrels, notes=tuple(table.notes))


def read_machine_labels(path: Path) -> ByPair[float]:
    """Read a model's grades or scores, laid out as qrels or as a run. They may be fractional."""
    with open_file(path) as file:
        if is_json(file):
            return read_json_table(file, "label")
        table = open_table(file, QRELS_ROLES, LAYOUT)
        if not table.roles and table.width >= 6:
            columns, layout = table.load([0, 2, 4]), {"topic": 0, "document": 2, "grade": 4}
        else:
            columns, layout = load_judgments(table)  # type: ignore[assignment]
        index = layout.get("grade", layout.get("probability"))
        if index is None:
            raise file.error("the header names no column of labels. Call it label or score.")
        labels = columns.parse_floats(index, "label", LAYOUT).tolist()
        return Pairs(columns, layout).group(labels, "label")


def _read_json_qrels(file: InputFile) -> Qrels:
    table = read_json_table(file, "grade")
    for topic, grades in table.items():
        for document, grade in grades.items():
            if grade % 1 or abs(grade) > limits.GRADE:
                raise file.error(
                    f"the grade of {shorten(document)} in topic {shorten(topic)} is {grade}, "
                    "which is not a small whole number."
                )
    return Qrels({t: {d: int(g) for d, g in grades.items()} for t, grades in table.items()})


def _separate_inferred(columns: Columns, layout: Layout) -> Qrels:
    if (rows := find_marked_rows(columns, layout)).any():
        return _split_rows(columns, layout, rows)
    qrels = _build_qrels(columns, layout)
    if qrels.kind == QrelsKind.SUBTOPICS and (rows := find_prefixed_rows(columns, layout)).any():
        return _split_rows(columns, layout, rows)
    return qrels


def _split_rows(columns: Columns, layout: Layout, rows: NDArray[np.bool_]) -> Qrels:
    """Build qrels in which these rows are the inferred grades."""
    inferred = _build_qrels(columns.select_rows(rows), layout)
    if rows.all():
        return Qrels({}, inferred.kind, inferred=inferred)
    judged = _build_qrels(columns.select_rows(~rows), layout)
    if judged.subtopics and not inferred.subtopics:
        whole = {t: {d: {"0": g} for d, g in by.items()} for t, by in inferred.grades.items()}
        inferred = replace(inferred, subtopics=whole)
    return replace(judged, inferred=replace(inferred, kind=judged.kind))


def _build_qrels(columns: Columns, layout: Layout) -> Qrels:
    if "probability" in layout and "method" not in layout and _has_probabilities(columns, layout):
        return _read_probabilities(columns, layout)
    if "grade" not in layout:
        return _read_quepid_book(columns, layout)
    if columns.table.dialect.header:
        columns = _drop_unrated(columns, columns.cells[layout["grade"]] != b"")
    if "second_grade" in layout or b":" in b"".join(columns.cells[layout["grade"]][:1]):
        return _read_sessions(columns, layout)
    pairs = Pairs(columns, layout)
    grades = columns.parse_integers(layout["grade"], "grade", LAYOUT)
    if "method" in layout and "probability" in layout:
        selections = _read_selections(columns, layout)
        return Qrels(
            pairs.group(grades),
            QrelsKind.PRELS,
            draws=pairs.group(selections, "method and probability"),
            targets=read_targets(pairs),
            min_grade=read_min_grade(columns),
        )
    if "stratum" in layout:
        strata = pairs.group(decode_ids(columns.cells[layout["stratum"]]), "stratum")
        return Qrels(pairs.group(grades), QrelsKind.STRATIFIED, strata=strata)
    if "subtopic" in layout and _may_be_subtopics(columns, layout["subtopic"]):
        return _read_subtopics(pairs, decode_ids(columns.cells[layout["subtopic"]]), grades)
    return Qrels(pairs.group(grades))


def _drop_unrated(columns: Columns, rated: NDArray[np.bool_]) -> Columns:
    if unrated := int((~rated).sum()):
        columns.table.notes.append(f"Left out for having no grade: {count_of(unrated, 'row')}.")
    return columns.select_rows(rated)


def _may_be_subtopics(columns: Columns, index: int) -> bool:
    column = columns.cells[index]
    if not len(column):
        return False
    first = column[0].upper()
    return first not in ITERATIONS or bool(((column != first) & (column != first.lower())).any())


def _read_subtopics(pairs: Pairs, subtopics: list[str], grades: list[int]) -> Qrels:
    table: ByPair[dict[str, int]] = {topic: {} for topic in pairs.topics}
    rows = zip(pairs.iterate_topics(), pairs.documents, subtopics, grades, strict=True)
    for row, (topic, document, subtopic, grade) in enumerate(rows):
        earlier = table[topic].setdefault(document, {}).setdefault(subtopic, grade)
        if earlier != grade:
            raise pairs.conflict_error(row, "grade", earlier, grade)
    qrels = Qrels.from_subtopics(table)
    # Column 2 could also be a judging round. Only a repeated document shows that it is a subtopic.
    return qrels if qrels.has_several_subtopics else replace(qrels, kind=QrelsKind.PLAIN)


def _read_selections(columns: Columns, layout: Layout) -> list[Selection]:
    methods = columns.parse_integers(layout["method"], "method", _PRELS_LAYOUT)
    unknown = ~np.isin(methods, PRELS_METHODS)
    columns.refuse(unknown, layout["method"], "method", f"not 0, 1, 2 or 4. {_PRELS_LAYOUT}")
    probabilities = columns.parse_floats(layout["probability"], "probability", _PRELS_LAYOUT)
    invalid = (
        (probabilities < 0)
        | (probabilities > 1)
        | ((probabilities == 0) & (np.array(methods) != 0))
    )
    columns.refuse(invalid, layout["probability"], "probability", "not above 0 and at most 1.")
    return list(map(Selection, methods, probabilities.tolist()))


def _read_sessions(columns: Columns, layout: Layout) -> Qrels:
    first, second = layout["grade"], layout.get("second_grade", -1)
    if second < 0:
        halves = [cell.partition(b":") for cell in columns.cells[first].tolist()]
        columns.cells[first] = np.array([half[0] for half in halves], object)
        columns.cells[second] = np.array([half[2] for half in halves], object)
    advice = "A session has a grade for each query, as in 2:1."
    pairs = Pairs(columns, layout)
    return Qrels(
        pairs.group(columns.parse_integers(first, "first grade", advice)),
        QrelsKind.SESSION,
        second_grades=pairs.group(columns.parse_integers(second, "second grade", advice)),
    )


def _has_probabilities(columns: Columns, layout: Layout) -> bool:
    """Return whether the file is of relevance probabilities, not grades with an extra column."""
    return "grade" not in layout or any(map(_AT_LEAST.fullmatch, columns.table.dialect.header))


def _read_probabilities(columns: Columns, layout: Layout) -> Qrels:
    header = columns.table.dialect.header
    indices = [
        layout["probability"],
        *(n for n, name in enumerate(header) if _AT_LEAST.match(name)),
    ]
    by_level = []
    for index in indices:
        values = columns.parse_floats(index, "probability", "")
        columns.refuse((values < 0) | (values > 1), index, "probability", "not between 0 and 1.")
        by_level.append(values.tolist())
    rows = [GradeProbabilities(row[0], row[1:] or row) for row in zip(*by_level, strict=True)]
    grades = [-1] * len(rows)
    if "grade" in layout:
        grades = columns.parse_integers(layout["grade"], "grade", "Write -1 if unjudged.")
    pairs = Pairs(columns, layout)
    probabilities = pairs.group(rows, "probability")
    return Qrels(
        pairs.group(grades),
        QrelsKind.PROBABILITIES,
        probabilities=probabilities,
        targets=read_targets(pairs),
    )


def _read_quepid_book(columns: Columns, layout: Layout) -> Qrels:
    """Read a Quepid book, which has a column per judge, taking each pair's lower median rating."""
    judges = [index for index in columns.cells if index > max(layout.values())]
    if not judges or (len(judges) > 1 and columns.table.dialect.header[:2] != ["query", "docid"]):
        raise columns.table.file.error("the header names no grade. Call that column grade.")
    ratings = np.column_stack([parse_numbers(columns.cells[judge]) for judge in judges])
    for judge in judges:
        columns.select_rows(columns.cells[judge] != b"").parse_integers(judge, "grade", LAYOUT)
    counts = np.isfinite(ratings).sum(axis=1)
    grades = np.sort(ratings)[np.arange(len(counts)), (counts - 1) // 2][counts > 0]
    if disputed := int((np.fmax.reduce(ratings, 1) > np.fmin.reduce(ratings, 1)).sum()):
        note = f"Judges differ on {count_of(disputed, 'document')}: the lower median is taken."
        columns.table.notes.append(note)
    pairs = Pairs(_drop_unrated(columns, counts > 0), layout)
    return Qrels(pairs.group(grades.astype(int).tolist()))
