"""Find the files in folders and archives, and open them."""

import io
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.unpacking import BUFFER_BYTES, Unpacker, is_hidden
from qrelay.wording import name_some


def list_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Yield each file under these paths, and whether it was found in a folder."""
    for path in map(Path, paths):
        if not path.is_dir():
            yield path, False
            continue
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not is_hidden(name))
            files = (Path(folder, name) for name in sorted(names) if not is_hidden(name))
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
        stream = io.BufferedReader(io.FileIO(path), BUFFER_BYTES)
    except OSError as error:
        raise InputError(f"{path.name}: cannot be opened ({error.strerror}).") from error
    with stream:
        file = InputFile(path.name, PurePosixPath(path.as_posix()), stream, is_member)
        yield from Unpacker(file, ratio, sheet).unpack(file, 0)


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
