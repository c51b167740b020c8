"""Read judgments from a path, a data frame, records or `irds:NAME`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qrelay import formats
from qrelay.data.qrels import ByPair, Qrels
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.qrels.reader import (
    drop_labels,
    list_labels,
    parse_label_table,
    parse_qrels_table,
)
from qrelay.formats.tables.schemas import QRELS_SCHEMA
from qrelay.sources.datasets import is_dataset, is_path, read_dataset
from qrelay.sources.dictionaries import check_fields, check_grades, check_numbers
from qrelay.sources.tables import open_frame


def read_qrels(source: Any, fields: FieldMapping | None = None) -> Qrels:
    """Read judgments of any kind. They may also be `{topic: {document: grade}}`."""
    check_fields(fields)
    if isinstance(source, Qrels):
        return source
    if is_path(source):
        return formats.read_qrels(Path(source), fields)
    if isinstance(source, Mapping):
        return Qrels(check_grades(source))
    name, rows = (
        (source, read_dataset(source, "qrels")) if is_dataset(source) else ("qrels", source)
    )
    table = open_frame(rows, name, QRELS_SCHEMA, drop_labels(fields))
    return parse_qrels_table(table, list_labels(fields, ()))


def read_machine_labels(source: Any) -> ByPair[float]:
    """Read a model's grades or scores. They may also be `{topic: {document: label}}`."""
    if is_path(source):
        return formats.read_machine_labels(Path(source))
    if isinstance(source, Mapping):
        return check_numbers(source, "machine labels", "label")
    return parse_label_table(open_frame(source, "machine labels", QRELS_SCHEMA, None))
