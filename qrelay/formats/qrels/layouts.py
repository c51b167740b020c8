"""Detect which column of a qrels file has which role."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import INFERRED_GRADE_PREFIX, INFERRED_MARK
from qrelay.formats.tables.numbers import is_number, parse_numbers
from qrelay.formats.tables.reader import Columns, TableReader

Layout = Mapping[str, int]
LAYOUT = "Judgments have the columns: topic, 0, document, grade."
PRELS_METHODS = (0, 1, 2, 4)
# Grades, subtopics and strata take fewer values than this, and smaller ones.
_CATEGORY_LIMIT = 100
_MAX_USUAL_GRADE = 4
_MARK = INFERRED_MARK.encode()
# What column 2 holds where it is not a subtopic.
ITERATIONS = {b"0", b"Q0", _MARK}
_STRATA_NOTE = (
    "Column 4 has no 0, so it is read as the stratum and column 5 as the grade. "
    "If that is wrong, add --qrels-fields grade=4."
)


def load_judgments(table: TableReader) -> tuple[Columns, dict[str, int]]:
    """Load the columns, and find their roles from the header, a mapping or their values."""
    roles = dict(table.roles)
    # Other columns may hold whole documents, so they are loaded only if they could be needed.
    if roles.keys() >= {"topic", "document", "grade"} and "probability" not in roles:
        is_trec = not table.dialect.header and (roles["topic"], roles["document"]) == (0, 2)
        layout = table.complete_layout({"iteration": 1} if is_trec else {})
        return table.load({1, *layout.values()}), layout
    if table.dialect.header:
        # One more column after the named ones can only be the grade, as in a book with one judge.
        if max(roles.values()) == table.width - 2 and not roles.keys() & {"grade", "probability"}:
            roles["grade"] = table.width - 1
        return table.load(range(table.width)), roles
    columns = table.load({*range(min(table.width, 5)), *roles.values()})
    return columns, table.complete_layout(_guess_layout(columns))


def find_marked_rows(columns: Columns, layout: Layout) -> NDArray[np.bool_]:
    """Find the rows whose column 2 marks an inferred grade, in either case."""
    named = [layout[role] for role in ("iteration", "subtopic", "round") if role in layout]
    index, none = (named or [1])[0], np.zeros(len(columns.lines), bool)
    if "grade" not in layout or (not named and index in layout.values()):
        return none
    is_marked = (columns.cells[index] == _MARK) | (columns.cells[index] == _MARK.lower())
    if not is_marked.any():
        return none
    # Among other letters, E names a subtopic.
    others = {cell.upper() for cell in set(columns.cells[index][~is_marked].tolist())} - ITERATIONS
    return is_marked if all(is_number(mark.decode()) for mark in others) else none


def find_prefixed_rows(columns: Columns, layout: Layout) -> NDArray[np.bool_]:
    """Find the rows of subtopic qrels whose grade has the prefix of an inferred one."""
    grades, prefix = columns.cells[layout["grade"]], INFERRED_GRADE_PREFIX.encode()
    # A file that pads every grade to two digits marks nothing by it.
    has_bare_grades = ((grades == b"0") | (grades == b"1")).any()
    return ((grades == prefix + b"0") | (grades == prefix + b"1")) & has_bare_grades


def _guess_layout(columns: Columns) -> Layout:
    width = min(columns.table.width, 5)
    if width == 3 or _has_documents_second(columns):
        layout = {"topic": 0, "document": 1, "grade": 2}
        is_prels = width == 5 and _is_majority(np.isfinite(parse_numbers(columns.cells[4])))
        return {**layout, "method": 3, "probability": 4} if is_prels else layout
    layout = {"topic": 0, "iteration": 1, "document": 2, "grade": 3}
    roles = columns.table.roles
    if width == 5 and ("stratum" in roles or ("grade" not in roles and _has_strata(columns))):
        return {"topic": 0, "document": 2, "stratum": 3, "grade": 4}
    return layout


def _has_documents_second(columns: Columns) -> bool:
    """Return whether column 2 has documents, as in prels, not an iteration or a subtopic."""
    second, third, *later = (
        parse_numbers(columns.cells[n][:500]) for n in range(1, min(columns.table.width, 5))
    )
    names = {cell.upper() for cell in columns.cells[1][:500].tolist()}
    if names <= ITERATIONS or not _is_majority(abs(third) < _CATEGORY_LIMIT):
        return False
    if len(later) == 2 and _is_majority((later[1] > 0) & (later[1] <= 1)):
        return True
    return len(names) > 1 and not _is_majority(second < _CATEGORY_LIMIT)


def _has_strata(columns: Columns) -> bool:
    """Return whether columns 4 and 5 are sample_eval's stratum and grade."""
    strata, grades = parse_numbers(columns.cells[3]), parse_numbers(columns.cells[4])
    if not _is_majority((abs(grades) < _CATEGORY_LIMIT) & (np.round(grades) == grades)):
        return False
    if not _is_majority(np.isfinite(strata)):
        return True
    # Strata count from 1. Grades are few, and include 0 or the -1 of what was not sampled.
    if np.nanmin(strata) > 0 and grades.min() <= 0 and grades.max() <= _MAX_USUAL_GRADE:
        if -1 not in grades:
            columns.table.notes.append(_STRATA_NOTE)
        return True
    if not np.ptp(grades) and (grades[0] > 0 or np.nanmin(strata) == 0):
        return False
    if (grades > 0).all() and (np.nanmin(strata) <= 0 or grades.max() > _MAX_USUAL_GRADE):
        return False
    raise columns.table.mapping_error("either column 4 or column 5 could be the grade.")


def _is_majority(flags: NDArray[np.bool_]) -> bool:
    """Take a majority vote, so that a few bad cells are refused and do not change the layout."""
    return bool(flags.mean() > 0.5)
