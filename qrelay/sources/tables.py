"""Open a data frame or records as a table, so that they are checked and ordered as a file is."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from qrelay.data.ids import decode_ids
from qrelay.formats.io.delimited import SAMPLE_LINES
from qrelay.formats.io.mapping import FieldMapping, Schema, find_columns, mapping_error
from qrelay.formats.tables.dialects import Dialect
from qrelay.formats.tables.reader import Columns, TableReader
from qrelay.formats.tables.row_numbers import refuse_numbered_documents
from qrelay.formats.tables.schemas import RUN_SCHEMA
from qrelay.sources.cells import find_rounded, write_cells
from qrelay.sources.frames import Column, Frame, load_frame
from qrelay.sources.streams import open_in_memory


@dataclass
class FrameTable(TableReader):
    """A table whose columns come from memory."""

    frame: Frame

    def load(self, indices: Iterable[int]) -> Columns:
        cells = {index: self._convert(index, self.frame.take_column(index)) for index in indices}
        return Columns(self, cells, np.arange(self.frame.length) + 1)

    def _convert(self, index: int, column: Column) -> Column:
        if index in (self.roles["topic"], self.roles["document"]):
            for row in find_rounded(column)[:1]:
                problem = f"{self.frame.names[index]} is a float too large to be exact."
                raise self.file.error(f"{problem} Keep ids as text or as integers.", row + 1)
        elif index == self.roles.get("score") and (scores := _as_finite(column)) is not None:
            # Writing scores as text, only to parse them again, would triple the time.
            return scores
        return write_cells(column)


def open_frame(
    source: object, name: str, schema: Schema, fields: FieldMapping | None
) -> FrameTable:
    """Find the roles of a frame's columns, by their names or by `fields`."""
    frame, file = load_frame(source, name), open_in_memory(name)
    names = list(frame.names)
    roles = find_columns(file, names, schema, fields)
    is_run = schema is RUN_SCHEMA
    for needed in (
        ["topic"],
        ["document"],
        ["score", "rank"] if is_run else ["grade", "probability"],
    ):
        if roles.keys().isdisjoint(needed):
            raise mapping_error(file, f"no field is named as the {needed[0]}.", names, schema)
    if not frame.length:
        raise file.error("has no rows.")
    if "document" not in (fields or {}):
        refuse_numbered_documents(file, names, schema, roles, partial(_sample_column, frame))
    first_row = [""] * len(names)
    if "tag" in roles:
        # A column of several names, such as products', does not name the run.
        tags = write_cells(frame.take_column(roles["tag"]))
        first_row[roles["tag"]] = decode_ids(tags[:1])[0] if (tags == tags[0]).all() else ""
    dialect = Dialect(",", names, 0, {}, [first_row])
    return FrameTable(file, schema, "Data frame", dialect, roles, [], iter(()), frame)


def _sample_column(frame: Frame, index: int) -> list[str]:
    return decode_ids(write_cells(frame.take_column(index)[:SAMPLE_LINES]))


def _as_finite(column: Column) -> Column | None:
    try:
        numbers = column.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if np.isfinite(numbers).all() else None
