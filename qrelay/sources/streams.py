"""Present records in memory to the readers of files, as JSON Lines."""

import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from qrelay.errors import InputError
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.streams import ChunkStream
from qrelay.sources.frames import is_missing

_LINE = re.compile(r"(?<= )line(?=s?\b)")


class _MemoryFile(InputFile):
    """A file whose errors speak of rows, not lines."""

    def error(self, problem: str, line: int | None = None) -> InputError:
        place = f"{self.name}, row {line}" if line else self.name
        return InputError(f"{place}: {_LINE.sub('row', problem)}")


def open_in_memory(name: str, records: Iterable[Mapping[str, Any]] = ()) -> InputFile:
    """Open records as a file, taking each only when it is read. Errors count rows from 1."""
    stream = io.BufferedReader(ChunkStream(write_json_lines(records)), 2**16)
    return _MemoryFile(name, PurePosixPath("records.jsonl"), stream)


def write_json_lines(records: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    return (f"{json.dumps(_simplify(record))}\n".encode() for record in records)


def _simplify(value: Any) -> Any:
    """Convert a value to JSON's types. Bytes, such as an image's, are left out."""
    if isinstance(value, str):
        return value
    if is_missing(value) or isinstance(value, bytes):
        return None
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(name): _simplify(item) for name, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _simplify(value.tolist())
    if isinstance(value, list | tuple | set):
        return list(map(_simplify, value))
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if isinstance(value, int | float) else str(value)
