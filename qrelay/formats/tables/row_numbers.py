"""Refuse a column that only numbers a table's rows, where it would be read as ids."""

from collections.abc import Callable, Mapping, Sequence

from qrelay.formats.io.fields import normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import Schema, mapping_error
from qrelay.formats.tables.dialects import Dialect


def refuse_numbered_documents(
    file: InputFile,
    names: Sequence[str],
    schema: Schema,
    roles: Mapping[str, int],
    sample_column: Callable[[int], list[str]],
) -> None:
    """Refuse a leading column `id` as the document if it counts rows and another column is free."""
    index = roles.get("document")
    if index is None or normalise_name(names[index]) != "id" or len(roles) == len(names):
        return
    if index < roles.get("topic", 0) and _counts_up(sample_column(index), (0, 1)):
        problem = f"its field {names[index]} numbers the rows, and none is named as the document."
        raise mapping_error(file, problem, names, schema)


def refuse_leading_column(file: InputFile, dialect: Dialect, schema: Schema) -> None:
    """Refuse a table with no header in which something, such as pandas' index, precedes topics."""
    # If column 1 held topics with one row each, column 2 would be an iteration.
    has_index = _counts_up(dialect.get_column(0), (0,)) and set(dialect.get_column(1)) - {"0", "Q0"}
    if (has_index and dialect.width > 3) or set(dialect.get_column(2)) == {"Q0"}:
        problem = "column 1 seems to hold row numbers, or only part of the topic."
        raise mapping_error(file, problem, dialect.names, schema, dialect.skipped + 1)


def _counts_up(cells: list[str], starts: Sequence[int]) -> bool:
    counts = (list(map(str, range(start, start + len(cells)))) for start in starts)
    return len(cells) > 1 and cells in counts
