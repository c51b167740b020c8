"""Build each kind of judgments from a table's columns."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import decode_ids
from qrelay.data.qrels import GradeProbabilities, Qrels, QrelsKind, Selection
from qrelay.formats.qrels.design import read_min_grade, read_targets
from qrelay.formats.qrels.layouts import (
    ITERATIONS,
    LAYOUT,
    PRELS_METHODS,
    Layout,
    find_marked_rows,
    find_prefixed_rows,
)
from qrelay.formats.qrels.subtopics import read_either, read_rounds, read_subtopics
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.formats.tables.pairs import Pairs
from qrelay.formats.tables.reader import Columns
from qrelay.wording import count_of

_PRELS_LAYOUT = "The columns of prels are: topic, document, grade, method, probability."
_AT_LEAST = re.compile(r"at_least_\d+", re.IGNORECASE)
_SECOND_COLUMNS = {"subtopic": read_subtopics, "round": read_rounds, "iteration": read_either}


def build_qrels(columns: Columns, layout: Layout) -> Qrels:
    """Build qrels of the kind that the columns show, with any inferred grades kept apart."""
    if (rows := find_marked_rows(columns, layout)).any():
        return _split_rows(columns, layout, rows)
    qrels = _build_kind(columns, layout)
    has_subtopics = qrels.kind == QrelsKind.SUBTOPICS or qrels.has_several_subtopics
    if has_subtopics and (rows := find_prefixed_rows(columns, layout)).any():
        return _split_rows(columns, layout, rows)
    return qrels


def _split_rows(columns: Columns, layout: Layout, rows: NDArray[np.bool_]) -> Qrels:
    """Build qrels in which these rows are the inferred grades."""
    inferred = _build_kind(columns.select_rows(rows), layout)
    if rows.all():
        return Qrels({}, inferred.kind, inferred=inferred)
    judged = _build_kind(columns.select_rows(~rows), layout)
    if judged.subtopics and not inferred.subtopics:
        whole = {t: {d: {"0": g} for d, g in by.items()} for t, by in inferred.grades.items()}
        inferred = replace(inferred, subtopics=whole)
    return replace(judged, inferred=replace(inferred, kind=judged.kind))


def _build_kind(columns: Columns, layout: Layout) -> Qrels:
    if "probability" in layout and "method" not in layout and _has_probabilities(columns, layout):
        return _read_probabilities(columns, layout)
    if "grade" not in layout:
        return _read_quepid_book(columns, layout)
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
    for role, read in _SECOND_COLUMNS.items():
        if role in layout and _has_labels(columns, layout[role], role):
            return read(pairs, decode_ids(columns.cells[layout[role]]), grades)
    return Qrels(pairs.group(grades))


def _has_labels(columns: Columns, index: int, role: str) -> bool:
    """Return whether a column holds anything but one placeholder. 0 is also a subtopic's id."""
    column = columns.cells[index]
    if not len(column):
        return False
    first = column[0].upper()
    if role == "subtopic" and first == b"0":
        return True
    return first not in ITERATIONS or bool(((column != first) & (column != first.lower())).any())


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
    if not judges or columns.table.dialect.header[:2] != ["query", "docid"]:
        raise columns.table.mapping_error("no field is named as the grade.")
    ratings = np.column_stack([parse_numbers(columns.cells[judge]) for judge in judges])
    for judge in judges:
        columns.select_rows(columns.cells[judge] != b"").parse_integers(judge, "grade", LAYOUT)
    counts = np.isfinite(ratings).sum(axis=1)
    grades = np.sort(ratings)[np.arange(len(counts)), (counts - 1) // 2][counts > 0]
    if disputed := int((np.fmax.reduce(ratings, 1) > np.fmin.reduce(ratings, 1)).sum()):
        note = f"Judges differ on {count_of(disputed, 'document')}: the lower median is taken."
        columns.table.notes.append(note)
    pairs = Pairs(columns.keep_rows(counts > 0, "grade"), layout)
    return Qrels(pairs.group(grades.astype(int).tolist()))
