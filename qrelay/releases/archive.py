"""Finding a release's files in a zip or a folder, and checking them against its checksums."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile, open_files
from qrelay.wording import name_some

MANIFEST = "release.json"
POOLS = "pools.jsonl"
CHECKSUMS = "SHA256SUMS"
REPORT = "report.html"
_BACKUP_FILES = {"manifest.json", "judging.campaign.jsonl"}
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64}) [ *](.+)")
_SMALL_FILE_BYTES = 16 * limits.MB


class ReleaseArchive:
    """The files of one release. They may be in a zip or a folder, at any depth."""

    def __init__(self, path: Path, root: PurePosixPath) -> None:
        self.path, self.root = path, root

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


def find_release(path: Path) -> ReleaseArchive | None:
    """Find the release in a zip or a folder. Return None if the path is anything else."""
    if path.name == MANIFEST:
        path = path.parent
    # A pipe can be read only once, and its reader needs it.
    if not (path.is_dir() or path.is_file()):
        return None
    folders: dict[PurePosixPath, set[str]] = {}
    for file in open_files([path]):
        folders.setdefault(file.path.parent, set()).add(file.path.name)
    if not (roots := [folder for folder, names in folders.items() if _is_release(names)]):
        if any(names >= _BACKUP_FILES for names in folders.values()):
            raise InputError(
                f"{path.name}: is a backup of a site, not a release. Restore it with qrelay "
                "restore, and then make a release with qrelay release."
            )
        return None
    # A folder that a release was unpacked into may still hold its zip.
    root, *others = sorted(roots, key=lambda folder: len(folder.parts))
    if others and len(others[0].parts) == len(root.parts):
        raise InputError(f"{path.name}: holds several releases. Give one of them.")
    return ReleaseArchive(path, root)


def _is_release(names: set[str]) -> bool:
    return MANIFEST in names or names >= {CHECKSUMS, REPORT}


def _hash_file(file: InputFile) -> str:
    checksum, size = hashlib.sha256(), 0
    while content := file.stream.read(limits.MB):
        checksum.update(content)
        size += len(content)
        if size > limits.TABLE_BYTES:
            raise file.size_error("size", limits.TABLE_BYTES)
    return checksum.hexdigest()
