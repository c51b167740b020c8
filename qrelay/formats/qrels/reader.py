"""Read relevance judgments of any kind, and machine labels."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from qrelay.data.qrels import ByPair, Qrels
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.mapping import FieldMapping, get_sheet
from qrelay.formats.io.opening import open_file
from qrelay.formats.io.text import peek_text, read_chunks
from qrelay.formats.qrels import ranklib
from qrelay.formats.qrels.kinds import build_qrels
from qrelay.formats.qrels.layouts import LAYOUT, load_judgments
from qrelay.formats.qrels.words import GRADES_KEY, WORDS_ADVICE, convert_words, is_grade
from qrelay.formats.tables.pairs import Pairs
from qrelay.formats.tables.reader import TableReader
from qrelay.formats.tables.schemas import QRELS_SCHEMA
from qrelay.formats.tables.sources import open_rows, open_table

# How OpenSearch marks a judgment list that was made by a model, or from clicks.
_MACHINE_LIST = re.compile(rb'"type"\s*:\s*"((?:LLM|UBI)_JUDGMENT)"')


def read_qrels(
    path: Path, fields: FieldMapping | None = None, grade_labels: Sequence[str] = ()
) -> Qrels:
    """Read a file of judgments, detecting its kind from its content.

    `fields` says which column has which role. Grades that are words take their places in
    `grade_labels`. The inferred grades of completed qrels are kept apart, in `Qrels.inferred`.
    """
    with open_file(path, get_sheet(fields), QRELS_SCHEMA.option) as file:
        table = open_qrels_table(_refuse_machine_list(file), fields, grade_labels)
        return parse_qrels_table(table, list_labels(fields, grade_labels))


def _refuse_machine_list(file: InputFile) -> InputFile:
    """Refuse an OpenSearch list that no person made, or else give the file back unread."""
    if not (is_json(file) and re.search('"judgmentRatings"|_JUDGMENT"', peek_text(file))):
        return file
    # The type may come after the ratings.
    content = b"".join(read_chunks(file, limits.JSON_BYTES))
    if match := _MACHINE_LIST.search(content):
        problem = f"is of type {match[1].decode()}, so no person made its ratings."
        raise file.error(f"{problem} Give it as machine labels.")
    return replace(file, stream=io.BufferedReader(io.BytesIO(content)))


def read_machine_labels(
    path: Path, fields: FieldMapping | None = None, grade_labels: Sequence[str] = ()
) -> ByPair[float]:
    """Read a model's grades or scores, laid out as qrels or as a run. They may be fractional."""
    with open_file(path, get_sheet(fields), QRELS_SCHEMA.option) as file:
        table = open_qrels_table(file, fields, grade_labels)
        return parse_label_table(table, list_labels(fields, grade_labels))


def open_qrels_table(
    file: InputFile, fields: FieldMapping | None = None, grade_labels: Sequence[str] = ()
) -> TableReader:
    is_value = partial(is_grade, labels=list_labels(fields, grade_labels))
    fields = drop_labels(fields)
    if ranklib.is_ranklib(file):
        rows = ranklib.read_ranklib_rows(file)
        return open_rows(file, ranklib.NAMES, rows, QRELS_SCHEMA, fields, "RankLib")
    return open_table(
        file, QRELS_SCHEMA, f"{LAYOUT} If grades are words, {WORDS_ADVICE}", fields, is_value
    )


def parse_qrels_table(table: TableReader, grade_labels: tuple[str, ...] = ()) -> Qrels:
    if not table.roles and table.width >= 6 and table.dialect.first_row[1] == "Q0":
        raise table.mapping_error(f"has {table.width} fields and Q0, like a run. {LAYOUT}")
    columns, layout = load_judgments(table)
    if "grade" in layout:
        if table.dialect.header:
            columns = columns.drop_empty(layout["grade"], "grade")
        for role in layout.keys() & {"grade", "second_grade"}:
            convert_words(columns, layout[role], grade_labels)
    qrels = build_qrels(columns, layout)
    if not qrels.grades and not qrels.inferred:
        raise table.file.error(f"holds no grades. {LAYOUT}")
    return replace(qrels, notes=tuple(table.notes))


def parse_label_table(table: TableReader, grade_labels: tuple[str, ...] = ()) -> ByPair[float]:
    if not table.roles and table.width >= 6:
        columns, layout = table.load([0, 2, 4]), {"topic": 0, "document": 2, "grade": 4}
    else:
        columns, layout = load_judgments(table)
    if (index := layout.get("grade", layout.get("probability"))) is None:
        raise table.mapping_error("the header names no column of labels.")
    convert_words(columns, index, grade_labels)
    labels = columns.parse_floats(index, "label", LAYOUT).tolist()
    return Pairs(columns, layout).group(labels, "label")


def drop_labels(fields: FieldMapping | None) -> FieldMapping:
    return {role: field for role, field in (fields or {}).items() if role != GRADES_KEY}


def list_labels(fields: FieldMapping | None, grade_labels: Sequence[str]) -> tuple[str, ...]:
    mapped = (fields or {}).get(GRADES_KEY)
    return tuple(map(str.strip, mapped.split("+")) if mapped else grade_labels)
