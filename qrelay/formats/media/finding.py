"""Get the bytes of the images and PDFs that records name."""

import base64
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path, PurePosixPath

from qrelay.formats.io import limits
from qrelay.formats.io.opening import open_files
from qrelay.formats.media import pages
from qrelay.formats.media.downloads import download_all
from qrelay.formats.media.pages import MediaError
from qrelay.formats.media.references import Reference

Download = Callable[[Iterable[str]], Iterable[tuple[str, bytes | MediaError]]]
Found = tuple[list[Reference], bytes | MediaError]


def find_media(
    references: Iterable[Reference],
    paths: Collection[Path],
    *,
    local: Collection[Path] = (),
    downloads: Collection[Reference] = (),
    download: Download = download_all,
) -> Iterator[Found]:
    """Yield each file's content, or what went wrong, with the references that name it.

    Files are looked for among `paths` and in their archives. Only a record from one of the `local`
    paths may name any other file on the disk, or have its URL fetched if that is in `downloads`.
    """
    by_url: defaultdict[str, list[Reference]] = defaultdict(list)
    on_disk: defaultdict[Path, list[Reference]] = defaultdict(list)
    packed = []
    trusted = {PurePosixPath(path.as_posix()) for path in local}
    for reference in references:
        origin = reference.origin
        is_local = origin is not None and not trusted.isdisjoint([origin, *origin.parents])
        if reference.is_url and is_local and reference in downloads:
            by_url[reference.source].append(reference)
        elif reference.is_url:
            yield [reference], MediaError("is a URL, which only `qrelay create` or `add` fetches")
        elif is_local and (path := _find_on_disk(reference)):
            on_disk[path].append(reference)
        else:
            packed.append(reference)
    yield from ((named, _read_file(path)) for path, named in on_disk.items())
    yield from ((by_url[url], fetched) for url, fetched in download(by_url))
    if packed:
        yield from _find_among(packed, paths)


def decode_inline(uri: str) -> bytes | MediaError:
    """Decode a `data:` URI, which needs no finding."""
    try:
        return base64.b64decode(uri.partition(";base64,")[2])
    except ValueError:
        return MediaError("is not valid Base64")


def _find_on_disk(reference: Reference) -> Path | None:
    path = Path(reference.resolved)
    try:
        return path if path.is_file() else None
    except OSError:
        return None


def _read_file(path: Path) -> bytes | MediaError:
    try:
        with path.open("rb") as file:
            return file.read(pages.MEDIA_BYTES + 1)
    except OSError as error:
        return MediaError(f"cannot be opened ({error.strerror})")


def _find_among(references: list[Reference], paths: Collection[Path]) -> Iterator[Found]:
    """Match references with the given files, and read those in one more pass."""
    by_name: defaultdict[str, dict[PurePosixPath, bool]] = defaultdict(dict)
    for file in open_files(paths, limits.CORPUS_UNPACKED_RATIO):
        if pages.is_media(file.stream.peek(128), file.file_name):
            for name in (file.path.name, file.path.stem):
                by_name[name.lower()][file.path] = file.is_member
    namesakes = Counter(path.name.lower() for path in {each.path for each in references})
    matched: defaultdict[PurePosixPath, list[Reference]] = defaultdict(list)
    for reference in references:
        name = reference.path.name.lower()
        match _match_files(reference, by_name.get(name, {}), namesakes[name] == 1):
            case [path]:
                matched[path].append(reference)
            case []:
                yield [reference], MediaError("was not found")
            case several:
                yield [reference], MediaError(f"could be any of {len(several)} files")
    for file in open_files(paths, limits.CORPUS_UNPACKED_RATIO) if matched else ():
        if named := matched.pop(file.path, None):
            yield named, file.stream.read(pages.MEDIA_BYTES + 1)


def _match_files(
    reference: Reference, namesakes: dict[PurePosixPath, bool], is_unique: bool
) -> list[PurePosixPath]:
    """List the files at the very path that is named, or else those whose paths end with it.

    A browser drops a file's folder, so one given by itself matches by a name that is unique.
    """
    if exact := [path for path in namesakes if posixpath.normpath(path) == str(reference.resolved)]:
        return exact
    folders = [part.lower() for part in reference.path.parent.parts if part not in ("..", "/")]
    return [
        path
        for path, is_member in namesakes.items()
        if not folders
        or [part.lower() for part in path.parent.parts[-len(folders) :]] == folders
        or (is_unique and not is_member)
    ]
