"""Read the rows of CSV or TSV as records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice

from qrelay.formats.io import limits
from qrelay.formats.io.delimited import SAMPLE_LINES, Row, read_rows
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.headers import find_header
from qrelay.formats.io.mapping import FieldMapping, Schema, find_column_groups, label_columns
from qrelay.formats.io.record import Record, RecordSource, check_required
from qrelay.wording import count_of

# Free text, which in the last column of TSV may hold tabs.
_TEXT_ROLES = ("query", "text")


def open_table_records(
    file: InputFile,
    lines: Iterable[str],
    delimiter: str,
    schema: Schema,
    mapped: FieldMapping,
    skip: Callable[[str], bool] | None = None,
) -> RecordSource:
    """Open the lines of a table whose delimiter is known."""
    layout = file.converted_from or ("TSV" if delimiter == "\t" else "CSV")
    rows = read_rows(file, lines, delimiter, skip=skip)
    if not (sample := list(islice(rows, SAMPLE_LINES))):
        return RecordSource(layout, [])
    names, first = find_header(sample, schema, mapped)
    if len(names) > limits.TABLE_COLUMNS:
        raise file.error(f"has over {limits.TABLE_COLUMNS:,} columns, which is the limit.")
    labels = label_columns(names)
    fields = find_column_groups(file, names, schema, mapped)
    # Under a header, only the roles of two columns are safe to infer from their order.
    if not any(names) or len(names) == 2:
        fields = _add_roles_by_position(fields, labels, schema)
    check_required(file, fields, names, schema)
    records = _map_rows(file, chain(sample[first:], rows), delimiter, labels, fields)
    return RecordSource(layout if any(names) else f"{layout} with no header", records)


def _add_roles_by_position(
    fields: dict[str, tuple[str, ...]], labels: list[str], schema: Schema
) -> dict[str, tuple[str, ...]]:
    width = max((width for width in schema.positions if width <= len(labels)), default=0)
    taken = {label for group in fields.values() for label in group}
    positions = schema.positions.get(width, {}).items()
    named = find_roles(labels, schema.roles)
    if any(at in named.values() and named.get(role) != at for role, at in positions):
        return fields
    return {role: (labels[at],) for role, at in positions if labels[at] not in taken} | fields


def _map_rows(
    file: InputFile,
    rows: Iterable[Row],
    delimiter: str,
    labels: list[str],
    fields: Mapping[str, tuple[str, ...]],
) -> Iterator[Record]:
    width = len(labels)
    ends_in_text = delimiter == "\t" and any(labels[-1] in fields.get(r, ()) for r in _TEXT_ROLES)
    starts_with_id = fields.get("id") == (labels[0],) != fields.get("query")
    # Empty cells may be left off the end of a row, but not those that it cannot do without.
    needed = [label for role in ("id", *_TEXT_ROLES) for label in fields.get(role, ())]
    min_width = max([min(2, width), *(labels.index(label) + 1 for label in needed)])
    for line, cells in rows:
        if cells[0].startswith("#") and _is_comment(cells, width, starts_with_id):
            continue
        if len(cells) > width and ends_in_text:
            cells[width - 1 :] = ["\t".join(cells[width - 1 :])]
        if len(cells) < min_width or any(cells[width:]):
            raise file.error(
                f"found {count_of(len(cells), 'field')} where other lines have {width}. Look for "
                "a missing value, or put quotation marks around text that holds the separator.",
                line,
            )
        values = dict(zip(labels, cells, strict=False))
        yield Record(line, values, fields, values)


def _is_comment(cells: list[str], width: int, starts_with_id: bool) -> bool:
    """Return whether a row that starts with `#` lacks the shape of the table's other rows."""
    if width > 1 and not any(cells[1:]):
        return len(cells) < width or starts_with_id or cells[0].startswith("# ")
    return starts_with_id and (cells[0] == "#" or cells[0].startswith("# "))
