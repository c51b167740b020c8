"""Present Excel workbooks and Parquet files as text, so that every reader of tables takes them."""

import csv
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.parquet import convert_parquet
from qrelay.formats.io.streams import ChunkStream
from qrelay.formats.io.workbooks import read_sheets

_BATCH_ROWS = 100


def open_sheets(name: str, stream: IO[bytes], max_bytes: int) -> dict[str, IO[bytes]]:
    """Open each sheet of a workbook as CSV. `name` is the file's, for messages."""
    with _report_errors(name, "a workbook"):
        # A zip file's members cannot unpack to more than the sizes that it states.
        with zipfile.ZipFile(stream) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > (limit := min(max_bytes, limits.WORKBOOK_BYTES)):
            raise InputError(
                f"unpacks to more than {limit // limits.MB:,} MB, which is the limit. "
                "Save it as CSV."
            )
        if not (sheets := read_sheets(stream)):
            raise InputError("is empty.")
    return {
        title: _open_chunks(name, "a workbook", _write_csv(rows)) for title, rows in sheets.items()
    }


def open_parquet(name: str, stream: IO[bytes], max_bytes: int) -> IO[bytes]:
    """Open a Parquet file as CSV or JSON Lines. `name` is the file's, for messages."""
    return _open_chunks(name, "Parquet", convert_parquet(stream, max_bytes))


def _write_csv(rows: Iterator[list[str]]) -> Iterator[bytes]:
    while batch := list(islice(rows, _BATCH_ROWS)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(batch)
        yield text.getvalue().encode(errors="replace")


def _open_chunks(name: str, kind: str, chunks: Iterator[bytes]) -> IO[bytes]:
    def report_errors() -> Iterator[bytes]:
        with _report_errors(name, kind):
            yield from chunks

    return io.BufferedReader(ChunkStream(report_errors()))


@contextmanager
def _report_errors(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    # Both libraries raise errors of any type on a damaged file.
    except Exception as error:
        raise InputError(
            f"{name}: cannot be read as {kind}. It may be damaged or cut short: save it again."
        ) from error
