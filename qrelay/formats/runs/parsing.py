"""Parse one run: TREC's six columns, MS MARCO's three, named columns, or JSON."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from qrelay.data.ids import Ids, hash_ids
from qrelay.data.runs import Run
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.tables.numbers import is_number
from qrelay.formats.tables.reader import Columns, TableReader
from qrelay.formats.tables.schemas import RUN_SCHEMA
from qrelay.formats.tables.sources import open_table
from qrelay.wording import shorten

_LAYOUT = "A run's columns are: topic, Q0, document, rank, score, run name."
_TREC = {"topic": 0, "document": 2, "rank": 3, "score": 4}


def open_run_table(file: InputFile, fields: FieldMapping | None = None) -> TableReader:
    is_untagged = _is_untagged(file, fields)
    table = open_table(file, RUN_SCHEMA, _LAYOUT, fields)
    table.roles = {role: at for role, at in table.roles.items() if role != "tag" or not is_untagged}
    return table


def read_tag(file: InputFile, fields: FieldMapping | None = None) -> str:
    """Read the run tag from the first lines of a file. It is empty if there is none."""
    return "" if _is_untagged(file, fields) else _get_tag(open_run_table(file, fields))


def _is_untagged(file: InputFile, fields: FieldMapping | None) -> bool:
    """JSON has a tag only if one is mapped, since finding it can mean parsing the whole file."""
    return is_json(file) and "tag" not in (fields or {})


def _get_tag(table: TableReader) -> str:
    layout = find_run_layout(table)
    return table.dialect.first_row[layout["tag"]] if "tag" in layout else ""


def parse_run_table(table: TableReader, *, with_ranks: bool = True) -> Run:
    """Parse a run, and name it by its tag, which may be empty.

    If there are scores, the rank column is only used for warnings; `with_ranks=False` skips it.
    """
    layout = find_run_layout(table)
    if "score" in layout and not with_ranks:
        layout = {role: index for role, index in layout.items() if role != "rank"}
    columns = table.load(index for role, index in layout.items() if role != "tag")
    if table.dialect.starts_with_query:
        # Quepid lists a query that found nothing.
        columns = columns.drop_empty(layout["document"], "document")
    topics, topic_numbers = columns.parse_topics(layout["topic"])
    documents = columns.parse_documents(layout["document"])
    scores = _read_scores(columns, layout, topic_numbers)
    ranks = columns.cells[layout["rank"]] if "rank" in layout else None
    # Free the parsed text, since memory peaks in the sorting and checking that follow.
    columns.cells.clear()
    run = Run.from_rows(_get_tag(table), topics, topic_numbers, documents, scores, ranks)
    _refuse_duplicates(run, columns, topic_numbers, documents)
    return replace(run, notes=tuple(table.notes))


def find_run_layout(table: TableReader) -> Mapping[str, int]:
    """Find the column of each role. "order" and "other" are columns that hold ranks or scores."""
    roles = table.roles
    has_order = bool(roles.keys() & {"rank", "score"})
    if roles.keys() >= {"topic", "document"}:
        if has_order:
            return roles
        if table.width == 3:
            index = 3 - roles["topic"] - roles["document"]
            if "dist" in table.dialect.names[index].lower():
                raise table.mapping_error(
                    "has distances. Map them as the rank if the lowest is best, or as the score."
                )
            return {**roles, "order": index}
        if table.dialect.header:
            raise table.mapping_error("no field is named as the score or the rank.")
    guessed = _guess_layout(table)
    if not roles:
        ordered = {"rank": 2, "score": guessed.get("other", 2)} if guessed["document"] == 1 else {}
        table.complete_layout({**ordered, **guessed})
        return guessed
    unwanted = ("rank", "score", "order", "other") if has_order else ()
    layout = table.complete_layout({r: at for r, at in guessed.items() if r not in unwanted})
    if not layout.keys() & {"rank", "score", "order"}:
        raise table.mapping_error("no field is named as the score or the rank.")
    return layout


def name_order_columns(columns: Columns, layout: Mapping[str, int]) -> dict[str, int]:
    """Say which of a layout's "order" and "other" columns is the rank, and which the score."""
    named = {role: index for role, index in layout.items() if role not in ("order", "other")}
    if "order" not in layout:
        return named
    values = columns.parse_floats(layout["order"], "rank or score", _LAYOUT)
    if not _are_ranks(columns, values, columns.parse_topics(layout["topic"])[1]):
        return {**named, "score": layout["order"]}
    if "other" in layout and np.ptp(columns.parse_floats(layout["other"], "score", _LAYOUT)):
        named["score"] = layout["other"]
    return {**named, "rank": layout["order"]}


def _guess_layout(table: TableReader) -> Mapping[str, int]:
    row = table.dialect.first_row
    has_iteration = row[1].upper() in ("0", "Q0")
    if table.width >= 6:
        return {**_TREC, "tag": 5}
    if table.width == 5 and (has_iteration or is_number(row[4])):
        return _TREC if is_number(row[4]) else {"topic": 0, "document": 2, "order": 3, "tag": 4}
    if table.width == 4 and (has_iteration or not is_number(row[2])):
        raise table.mapping_error(
            f"found 4 fields, as in a file of judgments. {_LAYOUT}", table.dialect.skipped + 1
        )
    if table.width == 3 or not is_number(row[3]):
        return {"topic": 0, "document": 1, "order": 2}
    tag = {"tag": 4} if table.width == 5 else {}
    return {"topic": 0, "document": 1, "order": 2, "other": 3, **tag}


def _read_scores(
    columns: Columns, layout: Mapping[str, int], topics: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Read the scores, or the negated ranks if the file has only ranks."""
    if "score" in layout:
        return columns.parse_floats(layout["score"], "score", _LAYOUT)
    if "rank" in layout:
        return -columns.parse_floats(layout["rank"], "rank", _LAYOUT)
    values = columns.parse_floats(layout["order"], "rank or score", _LAYOUT)
    if not _are_ranks(columns, values, topics):
        return values
    if "other" in layout:
        scores = columns.parse_floats(layout["other"], "score", _LAYOUT)
        if np.ptp(scores):
            return scores
    columns.table.notes.append(f"Column {layout['order'] + 1} is read as ranks: lowest first.")
    return -values


def _are_ranks(columns: Columns, values: NDArray[np.float64], topics: NDArray[np.intp]) -> bool:
    """Return whether the values are ranks: whole numbers that increase within each topic."""
    if (values % 1 != 0).any() or values.min() < 0:
        return False
    order = np.argsort(topics, kind="stable")
    steps = np.diff(values[order])[np.diff(topics[order]) == 0]
    if (steps <= 0).all() or (steps > 0).all():
        return bool((steps > 0).any())
    order = np.lexsort((values, topics))
    if np.mean(np.diff(values[order])[np.diff(topics[order]) == 0] == 1) > 0.9:
        raise columns.table.file.error(
            "its whole numbers are out of order, so they could be ranks or scores. Say which with "
            "a header, or with --run-fields rank=3 or --run-fields score=3."
        )
    return False


def _refuse_duplicates(
    run: Run, columns: Columns, topic_numbers: NDArray[np.intp], documents: Ids
) -> None:
    """Refuse a document that occurs twice in one topic. The arrays are in the file's order."""
    hashes = hash_ids(run.documents)
    for start, end in pairwise(run.bounds.tolist()):
        hashes[start:end].sort()
    repeats = np.flatnonzero(hashes[1:] == hashes[:-1])
    if not len(repeats):
        return
    suspect_topics = np.searchsorted(run.bounds, repeats, "right") - 1
    first_rows: dict[tuple[int, bytes], int] = {}
    for row in np.flatnonzero(np.isin(topic_numbers, suspect_topics)).tolist():
        first = first_rows.setdefault((topic_numbers[row], documents[row]), row)
        if first != row:
            earlier = f", on line {columns.lines[first]}" if columns.lines[first] else ""
            raise columns.table.file.error(
                f"topic {shorten(run.topics[topic_numbers[row]])} already has the document "
                f"{shorten(documents[row].decode())}{earlier}. Keep one of the two.",
                columns.lines[row],
            )
