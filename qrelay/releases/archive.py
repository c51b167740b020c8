"""Reading a release's files, and checking them against its checksums."""

import hashlib
import re
from collections.abc import Iterator

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.opening import open_files
from qrelay.releases.location import CHECKSUMS, MANIFEST, POOLS, ReleaseLocation
from qrelay.wording import name_some

_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_SMALL_FILE_BYTES = 16 * limits.MB


class ReleaseArchive:
    """The files of one release. They may be in a zip or a folder, at any depth."""

    def __init__(self, location: ReleaseLocation) -> None:
        self.path, self.root = location

    def read(self, name: str) -> bytes | None:
        """Read a small file, or return None if the release lacks it."""
        for file in self._open_files():
            if file.path.name == name:
                content = file.stream.read(_SMALL_FILE_BYTES + 1)
                if len(content) > _SMALL_FILE_BYTES:
                    raise file.size_error("size", _SMALL_FILE_BYTES)
                return content
        return None

    def read_lines(self, name: str) -> Iterator[bytes]:
        for file in self._open_files():
            if file.path.name == name:
                while line := file.stream.readline(limits.RELEASE_LINE_BYTES + 1):
                    if len(line) > limits.RELEASE_LINE_BYTES:
                        raise file.size_error("line", limits.RELEASE_LINE_BYTES)
                    yield line

    def read_checksums(self) -> dict[str, str]:
        if (content := self.read(CHECKSUMS)) is None:
            raise self.damage_error(f"{CHECKSUMS} is missing")
        lines = map(_CHECKSUM_LINE.fullmatch, content.decode(errors="replace").splitlines())
        return {line[2]: line[1] for line in lines if line}

    def verify(self) -> None:
        """Raise `InputError` unless every file that the checksums list is there and unchanged."""
        expected = dict.fromkeys([MANIFEST, POOLS], "") | self.read_checksums()
        missing = set(expected)
        for file in self._open_files():
            if (name := file.path.name) in expected:
                if _hash_file(file) != expected[name]:
                    raise self.damage_error(f"{name} does not match its checksum")
                missing.discard(name)
        if missing:
            raise self.damage_error(f"it lacks {name_some(sorted(missing))}")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path.resolve().name}: {problem}")

    def damage_error(self, problem: str) -> InputError:
        return self.error(f"is a damaged or altered release: {problem}. Get a fresh copy.")

    def _open_files(self) -> Iterator[InputFile]:
        return (file for file in open_files([self.path]) if file.path.parent == self.root)


def _hash_file(file: InputFile) -> str:
    checksum, size = hashlib.sha256(), 0
    while content := file.stream.read(limits.MB):
        checksum.update(content)
        size += len(content)
        if size > limits.TABLE_BYTES:
            raise file.size_error("size", limits.TABLE_BYTES)
    return checksum.hexdigest()
