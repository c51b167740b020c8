import json

import pytest
from click.testing import CliRunner

from qrelay.formats.inspection import preview_file
from qrelay.formats.io import heads, text
from qrelay_site.cli.commands.baseline import baseline
from qrelay_site.cli.commands.inspect import inspect
from tests.support.files import warc, write, zipped

FILES = [
    ("topics", "Nr;Title\n095;oars\n", "CSV", {"id": "Nr", "query": "Title"}, ["095", "oars"]),
    ("run", "7 a 1\n7 b 2\n", "Text with no header", {"topic": "1", "document": "2", "rank": "3"},
     ["7", "a", "1"]),
    ("run", "7 a 0.5\n", "Text with no header", {"topic": "1", "document": "2", "score": "3"},
     ["7", "a", "0.5"]),
    ("qrels", "label,qid,pid\n2,7,a\n", "CSV",
     {"grade": "label", "topic": "qid", "document": "pid"}, ["2", "7", "a"]),
    ("docs", '{"id": "a", "body": "<p>Ash</p>"}\n', "JSON Lines", {"id": "id", "text": "body"},
     ["a", "Ash"]),
    ("docs", warc(("a", "Ash")), "WARC", {}, ["a", "Ash"]),
]  # fmt: skip


@pytest.mark.parametrize(("role", "content", "layout", "mapping", "first"), FILES)
def test_a_preview_shows_how_a_file_is_read(tmp_path, role, content, layout, mapping, first):
    path = write(tmp_path, content)

    preview = preview_file(path, role)

    assert (preview.layout, preview.mapping, preview.error) == (layout, mapping, "")
    assert list(preview.records[0].values()) == first
    assert preview_file(path, role, preview.mapping) == preview


@pytest.mark.parametrize("role", ["topics", "docs", "qrels", "run"])
def test_the_preview_of_a_refused_file_lists_its_fields(tmp_path, role):
    path = write(tmp_path, "uno,dos,tres,vier\n7,8,1,4\n7,9,2,3\n", "a.csv")

    preview = preview_file(path, role, {"id" if role in ("topics", "docs") else "topic": "nope"})

    assert preview.fields == ["uno", "dos", "tres", "vier"]
    assert "no field 'nope'" in preview.error


def test_the_first_run_of_an_archive_is_previewed(tmp_path):
    path = write(tmp_path, zipped({"README": "Runs.", "b": "7 Q0 a 1 2 b\n", "c": "!"}), "runs.zip")

    preview = preview_file(path, "run")

    assert (preview.name, len(preview.records), preview.error) == ("runs.zip/b", 1, "")


@pytest.mark.parametrize(
    ("role", "content"),
    [
        ("run", "".join(f"7 Q0 d{n} 1 2 r\n" for n in range(999))),
        ("run", json.dumps({"7": {f"d{n}": 0.5 for n in range(999)}})),
        ("qrels", "".join(f'{{"qid": 7, "pid": {n}, "rel": 1}}\n' for n in range(999))),
        ("topics", json.dumps([{"id": n, "query": "oars"} for n in range(999)], indent=1)),
        ("topics", "id,query\n" + "".join(f'{n},"a\nb\nc\nd"\n' for n in range(999))),
        ("topics", "".join(f"<top>\n<num>{n}\n<title>a\n</top>\n" for n in range(999))),
    ],
    ids=range(6),
)
def test_only_the_start_of_a_large_file_is_read(tmp_path, monkeypatch, role, content):
    monkeypatch.setattr(heads, "_HEAD_BYTES", 2000)
    monkeypatch.setattr(text, "_CHUNK_BYTES", 501)

    preview = preview_file(write(tmp_path, content + '\n"broken {'), role)

    assert (len(preview.records), preview.error) == (5, "")


def test_inspect_shows_the_mapping_and_the_first_records(tmp_path):
    path = write(tmp_path, "key,words,kind\n095,\x1bcoars,short\n", "topics.csv")
    words = [str(path), "--as", "topics", "--topic-fields", "id=key,query=2"]

    assert CliRunner().invoke(inspect, words).output.splitlines() == [
        "topics.csv: CSV",
        "  Fields: key, words, kind",
        "  Read as: --topic-fields id=key,query=words,categories=kind",
        "    id   query   categories",
        "    095  ?coars  kind: short",
        "",
        "1 topic. Categories: kind.",
    ]


def test_inspect_refuses_a_mapping_for_a_file_that_is_not_given(tmp_path):
    words = [str(write(tmp_path, "1\toars\n")), "--as", "topics", "--doc-fields", "id=1"]

    assert "--doc-fields applies to none" in CliRunner().invoke(inspect, words).output


def test_a_baseline_takes_mappings(tmp_path):
    topics = write(tmp_path, "words,key\noars,7\n", "topics.csv")
    docs = write(tmp_path, "about,key\nash oars,a\nsails,b\n", "docs.csv")
    mappings = ["--topic-fields", "id=key,query=words", "--doc-fields", "id=key,text=about"]

    done = CliRunner().invoke(baseline, ["--topics", str(topics), "--docs", str(docs), *mappings])

    assert [line.split()[:3] for line in done.output.splitlines()] == [["7", "Q0", "a"]]
