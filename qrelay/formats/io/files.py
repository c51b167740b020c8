"""An open input file, which names itself in errors."""

import io
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from qrelay.errors import InputError
from qrelay.formats.io import limits

_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".z", ".parquet", ".xlsx"}


@dataclass(frozen=True)
class InputFile:
    """A decompressed file or archive member, as a stream that can be read once."""

    # For messages: the file's name, or `archive/member`.
    name: str
    path: PurePosixPath
    stream: "io.BufferedReader[Any]"
    # Found in a folder or an archive, not named by the user.
    is_member: bool = False
    # "Parquet" or "Excel", if the stream is that file's table as CSV or JSON Lines.
    converted_from: str = ""
    # The names of all the sheets that are read from its workbook.
    sheets: tuple[str, ...] = ()

    @property
    def file_name(self) -> str:
        """The name of the file without its folder or compression suffix."""
        return (
            self.path.stem if self.path.suffix.lower() in _COMPRESSED_SUFFIXES else self.path.name
        )

    def error(self, problem: str, line: int | None = None) -> InputError:
        """Build an error that names this file and, if it is given, the line."""
        return InputError(
            f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}"
        )

    def size_error(self, part: str, limit: int, line: int | None = None) -> InputError:
        """Build the error for a part of the file, such as a line, that is over its byte limit."""
        return self.error(
            f"has a {part} of more than {limit // limits.MB} MB, which is the limit.", line
        )
