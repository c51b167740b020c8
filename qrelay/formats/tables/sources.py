"""Open a run or judgments as a table, whether the file is delimited text or JSON."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter

from qrelay.formats.io import limits
from qrelay.formats.io.delimited import SAMPLE_LINES
from qrelay.formats.io.fields import Roles, normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.mapping import FieldMapping, Schema, check_roles, find_columns, mapping_error
from qrelay.formats.io.text import read_blocks
from qrelay.formats.tables.cells import RowBatch, batch_rows
from qrelay.formats.tables.dialects import Dialect, IsValue, sniff_dialect
from qrelay.formats.tables.json_tables import read_json_rows
from qrelay.formats.tables.numbers import is_number
from qrelay.formats.tables.reader import TableReader
from qrelay.formats.tables.row_numbers import refuse_leading_column, refuse_numbered_documents
from qrelay.formats.tables.rows import RowSplitter
from qrelay.formats.tables.schemas import RUN_SCHEMA
from qrelay.wording import count_of, shorten

# What an NTCIR run says of its system, on its first line.
_SYSDESC = re.compile(rb"\s*<SYSDESC>(?:.*?</SYSDESC>)?[^\n]*", re.IGNORECASE | re.DOTALL)
_FORMATS = {None: "Text", " ": "Text", "\t": "TSV"}


def open_table(
    file: InputFile,
    schema: Schema,
    advice: str,
    fields: FieldMapping | None = None,
    is_value: IsValue = is_number,
) -> TableReader:
    """Open a table, and find the roles that its header or `fields` give its columns.

    `advice` is a sentence for error messages that says what the columns should be.
    """
    if is_json(file):
        found = read_json_rows(file, schema, fields or {})
        return open_rows(file, found.names, found.rows, schema, found.fields, found.format)
    blocks = map(_remove_invisible_marks, read_blocks(file, max_bytes=limits.TABLE_BYTES))
    stream = io.BytesIO(_blank_sysdesc(next(blocks, b"")))
    sample = _sample_lines(stream)
    lines = [line.decode().rstrip("\r\n") for line in sample]
    dialect = sniff_dialect(lines, _add_aliases(schema, fields), is_value)
    if dialect is None:
        for number, line in enumerate(lines, 1):
            if line.strip():
                raise file.error(f"found {shorten(line.strip())!r}, and no rows. {advice}", number)
        raise file.error(f"is empty. {advice}")
    dialect = dialect._replace(header=_align_header(file, dialect))
    roles = _find_roles(file, dialect, schema, fields)
    is_named = (
        bool(roles) and not dialect.header and len(dialect.titles) == 1 and any(dialect.names)
    )
    notes = [f"Line {n} was skipped as a title or header." for n in dialect.titles if not is_named]
    body = chain([stream.getvalue()[sum(map(len, sample[: dialect.skipped])) :]], blocks)
    batches = RowSplitter(file, dialect, is_value, schema is RUN_SCHEMA).split(body, notes)
    format = _FORMATS.get(dialect.delimiter, "CSV")
    return TableReader(file, schema, file.converted_from or format, dialect, roles, notes, batches)


def open_rows(
    file: InputFile,
    names: Sequence[str],
    rows: Iterable[tuple[int, Sequence[str]]],
    schema: Schema,
    fields: FieldMapping | None = None,
    format: str = "",
) -> TableReader:
    """Open numbered rows of text as a table, so that they are checked as a file's rows are."""
    rows = iter(rows)
    if not (head := list(islice(rows, SAMPLE_LINES))):
        raise file.error("has no documents.")
    dialect = Dialect(",", list(names), 0, {}, [row for _, row in head])
    roles = _find_roles(file, dialect, schema, fields)
    batches = _limit_topics(file, batch_rows(chain(head, rows)), roles["topic"])
    return TableReader(file, schema, file.converted_from or format, dialect, roles, [], batches)


def _limit_topics(file: InputFile, batches: Iterable[RowBatch], topic: int) -> Iterator[RowBatch]:
    for batch in batches:
        lengths = list(map(len, map(itemgetter(topic), batch.rows)))
        if (longest := max(lengths)) > limits.TOPIC_ID_LENGTH:
            problem = f"a topic id has over {limits.TOPIC_ID_LENGTH:,} characters"
            raise file.error(f"{problem}, which is the limit.", batch.lines[lengths.index(longest)])
        yield batch


def _find_roles(
    file: InputFile, dialect: Dialect, schema: Schema, fields: FieldMapping | None
) -> Mapping[str, int]:
    if dialect.width > limits.TABLE_COLUMNS:
        raise file.error(f"has over {limits.TABLE_COLUMNS:,} columns, which is the limit.")
    mapped = check_roles(schema, fields)
    if not (dialect.header or mapped):
        refuse_leading_column(file, dialect, schema)
        return {}
    roles = find_columns(file, dialect.names, schema, fields)
    for role in ("topic", "document"):
        if dialect.header and role not in roles:
            raise mapping_error(file, f"no field is named as the {role}.", dialect.names, schema)
    if "document" not in mapped:
        refuse_numbered_documents(file, dialect.names, schema, roles, dialect.get_column)
    return roles


def _add_aliases(schema: Schema, fields: FieldMapping | None) -> Roles:
    """Add the mapped names to the usual ones, so that a header which has them is recognised."""
    mapped = check_roles(schema, fields).items()
    names = {role: normalise_name(field) for role, field in mapped if not field.isdecimal()}
    return {role: f"{names.get(role, '')} {aliases}" for role, aliases in schema.roles.items()}


def _blank_sysdesc(block: bytes) -> bytes:
    match = _SYSDESC.match(block)
    return b"\n" * match[0].count(b"\n") + block[match.end() :] if match else block


def _sample_lines(stream: io.BytesIO) -> list[bytes]:
    sample: list[bytes] = []
    row_count = 0
    while row_count < SAMPLE_LINES and (line := stream.readline()):
        sample.append(line)
        row_count += bool(line.strip(b" \t\r\n,;")) and not line.startswith(b"#")
    return sample


def _align_header(file: InputFile, dialect: Dialect) -> list[str]:
    header = dialect.header
    if not header or len(header) == dialect.width:
        return header
    if len(header) == dialect.width - 1 and dialect.first_row[0] in ("0", "1"):
        return ["", *header]  # R and pandas leave row numbers unnamed.
    raise file.error(
        f"found {count_of(dialect.width, 'field')}, but the header names {len(header)}. "
        "Name every column, or remove the header.",
        dialect.skipped + 1,
    )


def _remove_invisible_marks(block: bytes) -> bytes:
    """Drop the byte-order marks of joined files, and make no-break spaces plain ones."""
    if block.isascii():
        return block
    return block.replace("\ufeff".encode(), b"").replace("\xa0".encode(), b" ")
