"""Cut a large file down to its first records, for a preview."""

import io
import json
from dataclasses import replace
from typing import Any

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import is_json
from qrelay.formats.io.text import is_binary, peek_text, read_chunks

_HEAD_BYTES = limits.MB
_MIN_ITEMS = 20


def take_head(file: InputFile) -> InputFile:
    """Give a text file's first megabyte or so, ending with a whole record."""
    if is_binary(peek_text(file)):
        return file
    holds_json, head = is_json(file), b""
    for chunk in read_chunks(file):
        head += chunk
        if len(head) > _HEAD_BYTES:
            head = (holds_json and _close_json(head)) or _drop_last_line(head)
            break
    return replace(file, stream=io.BufferedReader(io.BytesIO(head)))


def _drop_last_line(head: bytes) -> bytes:
    lines = head.splitlines(keepends=True)[:-1] or [head]
    # In CSV, an odd number of quotation marks means that a cell goes on in the next line.
    is_open = sum(line.count(b'"') for line in lines) % 2
    while is_open and len(lines) > _MIN_ITEMS:
        is_open ^= lines.pop().count(b'"') % 2
    return b"".join(lines)


def _close_json(head: bytes) -> bytes:
    """Complete JSON that is one large value. JSON Lines give nothing."""
    from pydantic_core import from_json

    try:
        json.JSONDecoder(strict=False).raw_decode(head.decode().lstrip())
    except (ValueError, RecursionError):
        pass
    else:
        return b""
    try:
        value = from_json(head, allow_partial=True)
    except ValueError:
        return head
    _drop_unfinished(value)
    return json.dumps(value).encode()


def _drop_unfinished(value: Any) -> None:
    """Remove the last item of the outermost long list or object, which was cut short."""
    while isinstance(value, list | dict) and value:
        last: Any = next(reversed(value)) if isinstance(value, dict) else -1
        if len(value) > _MIN_ITEMS:
            del value[last]
            return
        value = value[last]
