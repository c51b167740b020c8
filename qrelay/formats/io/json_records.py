"""Stream JSON records from JSON Lines, an array or concatenated objects."""

import io
import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.fields import Roles, find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.paths import select
from qrelay.formats.io.text import peek_text, read_blocks, read_growing
from qrelay.wording import shorten

Record = dict[str, Any]
_START = re.compile(r'\{\s*["}]|\[\s*[{\]]')
_LIST_OF_TEXT = re.compile(r'\[\s*"(?:[^"\\]|\\.)*"\s*[,\]]')
_WHOLE_OBJECT = re.compile(r'\{[ \t]*"(?![^\n]*[\[{,:][ \t\r]*\n)')
# Where Elasticsearch and Solr put the documents that they found.
_RESPONSE_PATHS = ("hits.hits", "response.docs")
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")


def is_json(file: InputFile) -> bool:
    head = peek_text(file)
    return bool(_START.match(head) or _LIST_OF_TEXT.match(head))


def is_json_lines(file: InputFile) -> bool:
    return bool(_WHOLE_OBJECT.match(peek_text(file)))


def read_records(
    file: InputFile,
    roles: Roles,
    skip: Callable[[bytes], bool] | None = None,
    max_bytes: int | None = None,
    path: str = "",
) -> Iterator[tuple[int, Record]]:
    """Yield each record with its line number.

    `skip` can reject a line of JSON Lines before it is parsed. `path` leads to nested records.
    """
    if is_json_lines(file):
        values = _read_json_lines(file, skip, max_bytes)
    else:
        values = _read_json_stream(file, max_bytes)
    head = list(islice(values, 1))
    if head and not path and not _is_record(head[0][1], roles):
        head += islice(values, 1)
    # Objects that repeat their keys are records, even if no key is recognised.
    are_records = len(head) > 1 and _share_keys(head[0][1], head[1][1])
    for line, value in chain(head, values):
        if path and not (records := select(value, path)):
            raise file.error(f"has no records at {shorten(path)!r}. Check that path.", line)
        if not path:
            records = [value] if are_records else _list_records(value, roles)
        for record in records:
            if isinstance(record, str):
                record = {"text": record}
            if not isinstance(record, dict):
                raise file.error(f"found {shorten(repr(record))}, not a JSON object.", line)
            yield line, record


def as_text(value: Any) -> str:
    """Convert a JSON value to text. Objects and null give the empty string."""
    if isinstance(value, list):
        return "\n".join(item for item in value if isinstance(item, str))
    return "" if value is None or isinstance(value, dict) else str(value)


def _is_record(value: Any, roles: Roles) -> bool:
    return not isinstance(value, dict) or bool(find_roles(islice(value, 50), roles))


def _share_keys(first: Any, second: Any) -> bool:
    return isinstance(second, dict) and len(first) > 1 and not first.keys().isdisjoint(second)


def _list_records(value: Any, roles: Roles) -> list[Any]:
    if not _is_record(value, roles):
        return _unwrap(value)
    return (isinstance(value, dict) and transpose(value)) or [value]


def transpose(value: Record) -> list[Record]:
    """List the rows of a table that is saved by column, as pandas saves one."""
    if len(value) < 2 or not isinstance(next(iter(value.values())), list | dict):
        return []
    if (kinds := set(map(type, value.values()))) not in ({list}, {dict}):
        return []
    columns = [dict(enumerate(cells)) if kinds == {list} else cells for cells in value.values()]
    if any(column.keys() != columns[0].keys() for column in columns):
        return []
    return [dict(zip(value, (c[row] for c in columns), strict=True)) for row in columns[0]]


def _unwrap(value: Record) -> list[Any]:
    """List the records in an object: `{"topics": [...]}`, `{id: text}` or `{id: {}}`."""
    for path in _RESPONSE_PATHS:
        if hits := select(value, path):
            return hits
    if "columns" in value and isinstance(rows := value.get("data"), list):
        names = list(map(str, select(value, "columns")))
        return [dict(zip(names, r, strict=False)) if isinstance(r, list) else r for r in rows]
    lists = [item for item in value.values() if isinstance(item, list)]
    if len(lists) == 1 and (len(value) == 1 or all(isinstance(item, dict) for item in lists[0])):
        return lists[0]
    if len(set(map(type, value.values()))) > 1:
        return [value]
    return [
        {"id": id_, **item} if isinstance(item, dict) else {"id": id_, "text": item}
        for id_, item in value.items()
    ]


def _read_json_lines(
    file: InputFile, skip: Callable[[bytes], bool] | None, max_bytes: int | None
) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(strict=False)
    blocks = read_blocks(file, limits.DOCUMENT_BYTES, max_bytes)
    for number, line in enumerate((line for block in blocks for line in io.BytesIO(block)), 1):
        if not (skip and skip(line)) and not line.isspace():
            yield number, parse_json(file, line.decode().strip("\ufeff\r\n"), number, decoder)


def _read_json_stream(file: InputFile, max_bytes: int | None) -> Iterator[tuple[int, Any]]:
    """Yield the objects of an array, or concatenated objects, without loading the whole file."""
    decoder = json.JSONDecoder(strict=False)
    text, line = "", 1
    chunks = read_growing(file, lambda: len(text), max_bytes)
    for chunk in map(bytes.decode, chunks):
        text, position = text + chunk, 0
        while True:
            start = _BETWEEN_RECORDS.match(text, position).end()  # type: ignore[union-attr]
            line += text.count("\n", position, start)
            try:
                value, position = decoder.raw_decode(text, start)
            except (ValueError, RecursionError):
                break
            yield line, value
            line += text.count("\n", start, position)
        text = text[start:]
        if len(text) > limits.DOCUMENT_BYTES:
            raise file.error(
                f"this object is broken, or over {limits.DOCUMENT_BYTES // limits.MB} MB, "
                "which is the limit. Write one object per line.",
                line,
            )
    if text:
        parse_json(file, text, line, decoder)


def parse_json(file: InputFile, text: str, first_line: int, decoder: json.JSONDecoder) -> Any:
    """Parse JSON text that starts on `first_line`. An error names the line in the file."""
    try:
        return decoder.decode(text)
    except json.JSONDecodeError as error:
        problem = f"this is not valid JSON ({error.msg}, column {error.colno})."
        raise file.error(problem, first_line + error.lineno - 1) from error
    except RecursionError as error:
        raise file.error("the JSON is nested too deeply.", first_line) from error
    except InputError:
        raise
    except ValueError as error:
        raise file.error("the JSON holds a number that is too long.", first_line) from error
