"""Decompress files and extract archives as they are read."""

import bz2
import gzip
import io
import lzma
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import IO, Any

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.streams import CountingStream, make_seekable, report_corruption
from qrelay.wording import name_some, shorten

BUFFER_BYTES = 2**16
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_OFFICE_ADVICE = "is an office document that cannot be read. Save it as CSV, text or .xlsx."


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


class Unpacker:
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
                buffered = io.BufferedReader(raw, BUFFER_BYTES)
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

        with tarfile.open(fileobj=file.stream, mode="r|", bufsize=BUFFER_BYTES) as archive:
            for entry in archive:
                self._count_entries(1)
                member = _build_member(file, entry.name) if entry.isfile() else None
                if member and (content := archive.extractfile(entry)):
                    yield member, content


def _build_member(archive: InputFile, name: str) -> InputFile | None:
    """Describe an archive member, or return None if it is a hidden or system file."""
    path = PurePosixPath(name.encode(errors="replace").decode().replace("\\", "/").lstrip("/"))
    if any(is_hidden(part) for part in path.parts if part != ".."):
        return None
    return InputFile(f"{archive.name}/{path}", archive.path / path, archive.stream, is_member=True)
