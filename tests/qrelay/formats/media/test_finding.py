from pathlib import PurePosixPath

import pytest

from qrelay.data.documents import Document, Field
from qrelay.formats.media import pages
from qrelay.formats.media.finding import find_media
from qrelay.formats.media.references import Reference, list_references
from tests.support.files import tarred, write, zipped
from tests.support.media import serving


def find(sources, origin, paths, is_local=False, downloads=False):
    """The content or the problem of each source, as a record in the file `origin` names it."""
    references = [Reference(source, PurePosixPath(origin)) for source in sources]
    options = {"local": paths if is_local else (), "downloads": references if downloads else ()}
    found = {
        reference.source: content if isinstance(content, bytes) else str(content)
        for named, content in find_media(references, paths, **options)
        for reference in named
    }
    return [found[source] for source in sources]


@pytest.mark.parametrize(
    "value", ["a, b.jpg|c.png", "a, b.jpg; c.png", "a, b.jpg\nc.png", "['a, b.jpg', 'c.png']"]
)
def test_a_field_may_list_several_files(value):
    document = Document.from_fields("1", [Field("photos", value, "media")])

    assert [each.source for _, each in list_references(document)] == ["a, b.jpg", "c.png"]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_path_in_an_archive_starts_from_its_table(tmp_path, pack):
    members = {"red/1.jpg": b"red", "blue/1.jpg": b"blue", "blue/Two.JPG": b"two"}
    path = write(tmp_path, pack(members), "shop")
    sources = ["1.jpg", "..\\blue\\1.jpg", "two.jpg", "two", "green/two.jpg"]

    found = find(sources, path / "red" / "table.csv", [path])

    assert found == [b"red", b"blue", b"two", b"two", "was not found"]


def test_a_name_that_fits_two_files_takes_neither(tmp_path):
    path = write(tmp_path, zipped({"red/1.jpg": b"red", "blue/1.jpg": b"blue"}), "photos.zip")

    assert find(["1.jpg"], tmp_path / "table.csv", [path]) == ["could be any of 2 files"]


def test_only_a_commands_table_reaches_other_files_on_the_disk(tmp_path):
    private = write(tmp_path, b"private", "private.png")
    table = write(tmp_path, "", "upload/table.csv")
    sources = ["../private.png", str(private)]

    assert find(sources, table, [table]) == ["was not found"] * 2
    assert find(sources, table, [table], is_local=True) == [b"private"] * 2


@pytest.mark.parametrize(("is_local", "downloads"), [(False, True), (True, False)])
def test_a_url_is_fetched_only_by_a_command_and_from_its_own_table(tmp_path, is_local, downloads):
    with serving({"a.png": b"a"}) as (address, asked):
        [problem] = find([f"{address}/a.png"], tmp_path, [tmp_path], is_local, downloads)

    assert "is a URL" in problem
    assert asked == []


def test_downloads_fail_one_by_one_and_stop_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "MEDIA_BYTES", 10)

    with serving({"é b.png": b"a", "big.png": b"x" * 2**15}) as (address, _):
        urls = [f"{address}/{name}" for name in ("gone.png", "é b.png", "big.png")]
        gone, whole, big = find(urls, tmp_path, [tmp_path], is_local=True, downloads=True)

    assert (gone, whole) == ("could not be downloaded (HTTP 404)", b"a")
    assert 10 < len(big) < 2**15
