"""Print how a file was read."""

import shlex
from collections.abc import Iterator

from qrelay.formats.inspection import SCHEMAS, FilePreview
from qrelay.formats.io.mapping import format_field_mapping
from qrelay.wording import name_some, shorten

_RECORDS = 3
_FIELDS = 30
_CELL_WIDTH = 32


def format_preview(preview: FilePreview) -> Iterator[str]:
    """Yield the lines that show a file's layout, its fields, their roles and its first records."""
    yield f"{preview.name}: {preview.layout}"
    if preview.fields:
        yield _make_printable(f"  Fields: {name_some(preview.fields, _FIELDS)}")
    if preview.mapping:
        mapping = shlex.quote(format_field_mapping(preview.mapping))
        yield _make_printable(f"  Read as: {SCHEMAS[preview.role].option} {mapping}")
    records = preview.records[:_RECORDS]
    roles = list(dict.fromkeys(role for record in records for role in record))
    rows = [[shorten(record.get(role, ""), _CELL_WIDTH) for role in roles] for record in records]
    widths = [max(map(len, column)) for column in zip(roles, *rows, strict=True)]
    for row in [roles, *rows] if rows else []:
        yield _make_printable("    " + "  ".join(map(str.ljust, row, widths)).rstrip())


def _make_printable(line: str) -> str:
    """Replace control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else "?" for character in line)
