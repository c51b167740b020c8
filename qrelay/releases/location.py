"""Telling a release from other judgments. Every evaluation does so, and it must be quick."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

from qrelay.errors import InputError
from qrelay.formats.io.opening import open_files

MANIFEST = "release.json"
POOLS = "pools.jsonl"
CHECKSUMS = "SHA256SUMS"
REPORT = "report.html"
_BACKUP_FILES = {"manifest.json", "judging.campaign.jsonl"}


class ReleaseLocation(NamedTuple):
    """A zip or a folder, and the folder within it that holds a release's files."""

    path: Path
    root: PurePosixPath


def find_release(path: Path) -> ReleaseLocation | None:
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
    return ReleaseLocation(path, root)


def refuse_release(path: Path, member: str = "qrels.txt") -> None:
    """Refuse a release where a file of judgments is needed, and name the member to give."""
    if find_release(path):
        raise InputError(
            f"{path.name}: is a release, not a file of judgments. Unpack it and give its "
            f"{member}, which holds people's judgments."
        )


def _is_release(names: set[str]) -> bool:
    return MANIFEST in names or names >= {CHECKSUMS, REPORT}
