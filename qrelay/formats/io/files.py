"""Find the files in folders and archives, and decompress them as they are read."""

import bz2
import gzip
import io
import lzma
import os
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.streams import CountingStream, make_seekable, report_corruption
from qrelay.wording import name_some, shorten

_BUFFER = 2**16
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_COMPRESSED_SUFFIXES = {".gz", ".bz2", ".xz", ".z", ".parquet", ".xlsx"}
_OFFICE_ADVICE = "is an office document that cannot be read. Save it as CSV, text or .xlsx."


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


def list_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Yield each file under these paths, and whether it was found in a folder."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path, False
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not _is_hidden(name))
            files = (Path(folder, name) for name in sorted(names) if not _is_hidden(name))
            yield from ((file, True) for file in files if file.is_file())


def open_files(
    paths: Iterable[Path], ratio: int = limits.UNPACKED_RATIO, sheet: str = ""
) -> Generator[InputFile, None, None]:
    """Open each file in these files, folders and archives, in turn.

    `ratio` is the highest compression ratio that is accepted. `sheet` picks one of a workbook's.
    """
    for path, is_member in list_files(paths):
        yield from unpack_file(path, is_member, ratio, sheet)


def unpack_file(
    path: Path, is_member: bool, ratio: int = limits.UNPACKED_RATIO, sheet: str = ""
) -> Iterator[InputFile]:
    """Open a file, yielding its decompressed content or each member of its archive."""
    try:
        stream = io.BufferedReader(io.FileIO(path), _BUFFER)
    except OSError as error:
        raise InputError(f"{path.name}: cannot be opened ({error.strerror}).") from error
    with stream:
        file = InputFile(path.name, PurePosixPath(path.as_posix()), stream, is_member)
        yield from _Unpacker(file, ratio, sheet).unpack(file, 0)


@contextmanager
def open_file(path: Path, sheet: str = "", option: str = "") -> Iterator[InputFile]:
    """Open exactly one file, which may be compressed or the only member of an archive.

    `sheet` picks one of a workbook's, and `option` is the one with which a user names it.
    """
    path = Path(path)
    files = open_files([path], sheet=sheet)
    file = next(files, None)
    if file is None:
        raise InputError(f"{path.name}: holds no files.")
    if len(file.sheets) > 1:
        advice = f"Name it with {option} sheet=NAME." if option else "Give that sheet alone."
        raise InputError(
            f"{path.name}: holds several sheets ({name_some(file.sheets, 10)}), "
            f"and one is needed here. {advice}"
        )
    yield file
    if other := next(files, None):
        raise InputError(
            f"{path.name}: holds several files ({file.file_name}, {other.file_name}), "
            "and one is needed here. Give that file alone."
        )


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class _Unpacker:
    """Recursively decompresses and extracts one file, enforcing the size limits."""

    def __init__(self, outermost: InputFile, ratio: int, sheet: str) -> None:
        self.outermost, self.ratio, self.sheet = outermost, ratio, sheet
        self.byte_limit = limits.UNPACKED_FLOOR
        # The bytes produced at each nesting depth; the last entry counts those spooled to disk.
        self.unpacked = [0] * (limits.PACKING_DEPTH + 1)
        self.entries = 0

    def unpack(self, file: InputFile, depth: int) -> Iterator[InputFile]:
        head = file.stream.peek(512)
        opener = next((o for magic, o in _DECOMPRESSORS.items() if head.startswith(magic)), None)
        if file.converted_from:
            yield file
            return
        if opener:
            layer: Iterable[tuple[InputFile, IO[bytes]]] = [(file, opener(file.stream))]
        elif head.startswith(b"\x1f\x9d"):
            layer = self._uncompress(file)
        elif head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            layer = self._open_zip(file)
        elif head.startswith(b"PAR1\x15"):
            layer = self._open_parquet(file)
        elif head.startswith(b"\xd0\xcf\x11\xe0") and not file.is_member:
            raise file.error(_OFFICE_ADVICE)
        elif head[257:263] in (b"ustar\x00", b"ustar "):
            layer = self._open_tar(file)
        else:
            yield file
            return
        if depth == limits.PACKING_DEPTH:
            raise file.error(f"is packed more than {depth} layers deep. Unpack it first.")
        with report_corruption(file.name):
            for inner, stream in layer:
                raw = CountingStream(
                    stream, inner.name, lambda size: self._count_bytes(size, depth)
                )
                buffered = io.BufferedReader(raw, _BUFFER)
                yield from self.unpack(replace(inner, stream=buffered), depth + 1)

    def _count_bytes(self, size: int, depth: int) -> None:
        self.unpacked[depth] += size
        compressed = self.outermost.stream
        # A pipe does not say how much of it has been read.
        by_ratio = self.ratio * compressed.tell() if compressed.seekable() else limits.TABLE_BYTES
        self.byte_limit = max(self.byte_limit, by_ratio)
        if self.unpacked[depth] > self.byte_limit:
            raise self.outermost.error(
                f"unpacks to more than {self.ratio} times its size, which is the "
                "limit. If you trust it, unpack it first."
            )

    def _count_entries(self, count: int) -> None:
        self.entries += count
        if self.entries > limits.ARCHIVE_ENTRIES:
            raise self.outermost.error(
                f"has more than {limits.ARCHIVE_ENTRIES:,} entries, which is the limit. "
                "Unpack it, or split it."
            )

    def _uncompress(self, file: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import ncompress

        with tempfile.TemporaryFile() as spool:
            sink = CountingStream(spool, file.name, lambda size: self._count_bytes(size, -1))
            ncompress.decompress(file.stream, sink)
            spool.seek(0)
            yield file, spool

    def _open_zip(self, file: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import zipfile

        with make_seekable(file.stream) as stream, zipfile.ZipFile(stream) as archive:
            names = archive.namelist()
            self._count_entries(len(names))
            if "xl/workbook.xml" in names:
                yield from self._open_workbook(file, stream)
                return
            if "[Content_Types].xml" in names or "mimetype" in names:
                raise file.error(_OFFICE_ADVICE)
            for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
                if not entry.is_dir() and (member := _build_member(file, entry.filename)):
                    if entry.flag_bits & 1:
                        raise file.error("has a password. Archive it again without one.")
                    with archive.open(entry) as content:
                        yield member, content

    def _open_workbook(
        self, file: InputFile, stream: IO[bytes]
    ) -> Iterator[tuple[InputFile, IO[bytes]]]:
        from qrelay.formats.io.conversion import open_sheets

        sheets = open_sheets(file.name, stream, self._allow_for_whole(stream))
        titles = tuple(t for t in sheets if self.sheet.lower() in ("", t.strip().lower()))
        if not titles:
            listing = f"Those that are visible and not empty are: {name_some(list(sheets), 10)}."
            raise file.error(f"has no sheet {shorten(self.sheet)!r}. {listing}")
        for title in titles:
            sheet = _build_member(file, title.lstrip(".")) if len(sheets) > 1 else file
            yield replace(sheet or file, converted_from="Excel", sheets=titles), sheets[title]

    def _open_parquet(self, file: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        from qrelay.formats.io.conversion import open_parquet

        with make_seekable(file.stream) as stream:
            content = open_parquet(file.name, stream, self._allow_for_whole(stream))
            yield replace(file, converted_from="Parquet"), content

    def _allow_for_whole(self, stream: IO[bytes]) -> int:
        """Raise the limit to cover a whole file that is not read in order, and return it."""
        if stream is self.outermost.stream:
            self.byte_limit = max(self.byte_limit, self.ratio * stream.seek(0, os.SEEK_END))
        return self.byte_limit

    def _open_tar(self, file: InputFile) -> Iterator[tuple[InputFile, IO[bytes]]]:
        import tarfile

        with tarfile.open(fileobj=file.stream, mode="r|", bufsize=_BUFFER) as archive:
            for entry in archive:
                self._count_entries(1)
                member = _build_member(file, entry.name) if entry.isfile() else None
                if member and (content := archive.extractfile(entry)):
                    yield member, content


def _build_member(archive: InputFile, name: str) -> InputFile | None:
    """Describe an archive member, or return None if it is a hidden or system file."""
    path = PurePosixPath(name.encode(errors="replace").decode().replace("\\", "/").lstrip("/"))
    if any(_is_hidden(part) for part in path.parts if part != ".."):
        return None
    return InputFile(f"{archive.name}/{path}", archive.path / path, archive.stream, is_member=True)
