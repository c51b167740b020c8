"""Find the files in folders and archives, and unpack them as they are read."""

import bz2
import gzip
import io
import lzma
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from qrelay.errors import InputError
from qrelay.formats.io import limits

_BUFFER = 2**16
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_PACKED_SUFFIXES = {".gz", ".bz2", ".xz", ".z"}


@dataclass(frozen=True)
class InputFile:
    """One file's unpacked bytes, which can be read once."""

    # For messages: the file's name, or `archive/member`.
    name: str
    path: PurePosixPath
    stream: "io.BufferedReader[Any]"
    # Found in a folder or an archive, not named by the user.
    is_member: bool = False

    @property
    def file_name(self) -> str:
        return self.path.stem if self.path.suffix.lower() in _PACKED_SUFFIXES else self.path.name

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(
            f"{self.name}, line {line}: {problem}" if line else f"{self.name}: {problem}"
        )

    def size_error(self, part: str, limit: int, line: int | None = None) -> InputError:
        """Build the error for a part of the file, such as a line, that is over its byte limit."""
        return self.error(
            f"has a {part} of more than {limit // limits.MB} MB, which is the limit.", line
        )


def list_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file, and whether it was found in a folder."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path, False
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not _is_litter(name))
            files = (Path(folder, name) for name in sorted(names) if not _is_litter(name))
            yield from ((file, True) for file in files if file.is_file())


def open_files(paths: Iterable[Path], ratio: int = limits.UNPACKED_RATIO) -> Iterator[InputFile]:
    for path, is_member in list_files(paths):
        yield from unpack_file(path, is_member, ratio)


def unpack_file(
    path: Path, is_member: bool, ratio: int = limits.UNPACKED_RATIO
) -> Iterator[InputFile]:
    try:
        stream = io.BufferedReader(io.FileIO(path), _BUFFER)
    except OSError as error:
        raise InputError(f"{path.name}: cannot be opened ({error.strerror}).") from error
    with stream:
        source = InputFile(path.name, PurePosixPath(path.as_posix()), stream, is_member)
        yield from _Unpacker(source, ratio).unpack(source, 0)


@contextmanager
def open_file(path: Path) -> Iterator[InputFile]:
    """The one file at this path, which may be compressed or alone in an archive."""
    path = Path(path)
    sources = open_files([path])
    source = next(sources, None)
    if source is None:
        raise InputError(f"{path.name}: holds no files.")
    yield source
    if other := next(sources, None):
        raise InputError(
            f"{path.name}: holds several files ({source.file_name}, {other.file_name}), "
            "and one is needed here. Give that file alone."
        )


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class _Unpacker:
    """Opens one file layer by layer, and keeps count against the limits."""

    def __init__(self, file: InputFile, ratio: int) -> None:
        self.file = file
        self.ratio = ratio
        self.allowance = limits.UNPACKED_FLOOR
        # Bytes given by each layer, and last those spooled to disk.
        self.unpacked = [0] * (limits.PACKING_DEPTH + 1)
        self.entries = 0

    def unpack(self, source: InputFile, depth: int) -> Iterator[InputFile]:
        head = source.stream.peek(512)
        opener = next((o for magic, o in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if opener:
            layer: Iterable[tuple[InputFile, IO[bytes]]] = [(source, opener(source.stream))]
        elif head.startswith(b"\x1f\x9d"):
            layer = self._uncompress(source)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            layer = self._open_zip(source)
        elif head[257:263] in (b"ustar\x00", b"ustar "):
            layer = self._open_tar(source)
        else:
            yield source
            return
        if depth == limits.PACKING_DEPTH:
            raise source.error(f"is packed more than {depth} layers deep. Unpack it first.")
        with _naming_damage(source):
            for inner, stream in layer:
                raw = _Metered(stream, inner, lambda size: self._spend(size, depth))
                buffered = io.BufferedReader(raw, _BUFFER)
                yield from self.unpack(replace(inner, stream=buffered), depth + 1)

    def _spend(self, size: int, depth: int) -> None:
        self.unpacked[depth] += size
        packed = self.file.stream
        # A pipe does not say how much of it has been read.
        earned = self.ratio * packed.tell() if packed.seekable() else limits.TABLE_BYTES
        self.allowance = max(self.allowance, earned)
        if self.unpacked[depth] > self.allowance:
            raise self.file.error(
                f"unpacks to more than {self.ratio} times its size, which is the "
                "limit. If it is sound, unpack it first."
            )

    def _count_entries(self, count: int) -> None:
        self.entries += count
        if self.entries > limits.ARCHIVE_ENTRIES:
            raise self.file.error(
                f"has more than {limits.ARCHIVE_ENTRIES:,} entries, which is the limit. "
                "Unpack it, or split it."
            )

    def _uncompress(self, source: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import ncompress

        with tempfile.TemporaryFile() as spool:
            sink = _Metered(spool, source, lambda size: self._spend(size, -1))
            ncompress.decompress(source.stream, sink)
            spool.seek(0)
            yield source, spool

    def _open_zip(self, source: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import zipfile

        with _seekable(source.stream) as stream, zipfile.ZipFile(stream) as archive:
            names = archive.namelist()
            if "[Content_Types].xml" in names or "mimetype" in names:
                raise source.error(
                    "is a spreadsheet or an office document. Save it as CSV or text."
                )
            self._count_entries(len(names))
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir() and (member := _member(source, entry.filename)):
                    if entry.flag_bits & 1:
                        raise source.error("has a password. Pack it again without one.")
                    with archive.open(entry) as content:
                        yield member, content

    def _open_tar(self, source: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import tarfile

        with tarfile.open(fileobj=source.stream, mode="r|", bufsize=_BUFFER) as archive:
            for entry in archive:
                self._count_entries(1)
                member = _member(source, entry.name) if entry.isfile() else None
                if member and (content := archive.extractfile(entry)):
                    yield member, content


def _member(archive: InputFile, name: str) -> InputFile | None:
    path = PurePosixPath(name.encode(errors="replace").decode().replace("\\", "/").lstrip("/"))
    if any(_is_litter(part) for part in path.parts if part != ".."):
        return None
    return InputFile(f"{archive.name}/{path}", archive.path / path, archive.stream, is_member=True)


@contextmanager
def _seekable(stream: io.BufferedReader) -> Iterator[IO[bytes]]:
    if stream.seekable():
        yield stream
        return
    with tempfile.TemporaryFile() as spool:
        shutil.copyfileobj(stream, spool)
        yield spool


@contextmanager
def _naming_damage(source: InputFile) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        import tarfile
        import zipfile

        faults = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error)
        if not isinstance(error, (*faults, EOFError, NotImplementedError, OSError, ValueError)):
            raise
        problem = f"cannot be unpacked ({error}). It may be damaged or cut short: copy it again."
        raise source.error(problem) from error


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], source: InputFile, spend: Callable[[int], None]) -> None:
        self._stream, self._source, self._spend = stream, source, spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with _naming_damage(self._source):
            data = self._stream.read(len(buffer))
        self._spend(len(data))
        buffer[: len(data)] = data
        return len(data)

    def write(self, data: Any) -> int:
        self._spend(len(data))
        return self._stream.write(data)
