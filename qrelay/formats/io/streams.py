"""Streams that unpacking needs: seekable copies, counted reads, and bytes from an iterator."""

import io
import lzma
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from qrelay.errors import InputError


@contextmanager
def make_seekable(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    """Provide a seekable stream, copying it to a temporary file if necessary."""
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as spool:
        shutil.copyfileobj(stream, spool)
        yield spool


@contextmanager
def report_corruption(name: str) -> Iterator[None]:
    """Convert the errors of decompression into an InputError that names the file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        import tarfile
        import zipfile

        archive_errors = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)
        if not isinstance(
            error, (*archive_errors, EOFError, NotImplementedError, OSError, ValueError)
        ):
            raise
        problem = f"cannot be unpacked ({error}). It may be damaged or cut short: copy it again."
        raise InputError(f"{name}: {problem}") from error


class CountingStream(io.RawIOBase):
    """A stream that reports the size of every read and write."""

    def __init__(self, stream: IO[bytes], name: str, count_bytes: Callable[[int], None]) -> None:
        self._stream, self._name, self._count_bytes = stream, name, count_bytes

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with report_corruption(self._name):
            data = self._stream.read(len(buffer))
        self._count_bytes(len(data))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        self._count_bytes(len(data))
        return self._stream.write(data)


class ChunkStream(io.RawIOBase):
    """A stream of the bytes that an iterator yields."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._unread = filter(None, chunks), bytearray()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A format is detected from one read, so the buffer is filled.
        while len(self._unread) < len(buffer) and (chunk := next(self._chunks, None)):
            self._unread += chunk
        size = min(len(buffer), len(self._unread))
        buffer[:size] = self._unread[:size]
        del self._unread[:size]
        return size
