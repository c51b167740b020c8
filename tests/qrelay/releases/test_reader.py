import json
import os
import re
import threading

import pytest

import qrelay
from qrelay.formats.io import limits
from qrelay.releases import schema
from tests.support.files import tarred, write, zipped
from tests.support.releases import (
    change_manifest,
    change_topic,
    make_files,
    make_runs,
    with_checksums,
)

RUNS = make_runs(own="abcd", new="xab")


def score(path):
    return qrelay.evaluate(path, RUNS).means


def refuse(folder, content):
    with pytest.raises(qrelay.InputError) as refusal:
        score(write(folder, content if isinstance(content, bytes) else zipped(content), "r.zip"))
    return str(refusal.value)


def test_a_release_scores_alike_however_it_is_packed(tmp_path):
    files = make_files()
    expected = score(write(tmp_path, zipped(files), "unpacked/release.zip"))
    for name, text in files.items():
        write(tmp_path, text, f"unpacked/{name}")
    nested = {f"mills/{name}": text.encode() for name, text in files.items()}
    extras = {"__MACOSX/mills/._release.json": b"\0", "mills/my-run.txt": b"1 Q0 a 1 1 r"}

    assert expected["own"] == {"AP": 0.2}
    for path in (
        tmp_path / "unpacked",
        tmp_path / "unpacked" / "release.json",
        write(tmp_path, zipped(nested | extras), "again.zip"),
        write(tmp_path, tarred(nested), "again.tar.gz"),
        write(tmp_path, zipped({"inner.zip": zipped(files)}), "no-extension"),
    ):
        assert score(path) == expected


def test_zipped_and_piped_qrels_are_still_qrels(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["1 0 a 1\n"], daemon=True).start()

    for path in (pipe, write(tmp_path, zipped({"qrels.txt": "1 0 a 1\n"}), "qrels.zip")):
        assert score(path)["new"]["AP"] == 0.5


def without(name):
    return {other: text for other, text in make_files().items() if other != name}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda: zipped(make_files())[:-30], "damaged or cut short"),
        (lambda: make_files() | {"report.html": "<p>"}, "report.html does not match its checksum"),
        (lambda: make_files() | {"SHA256SUMS": ""}, "does not match its checksum"),
        (lambda: without("pools.jsonl"), "it lacks pools.jsonl"),
        (lambda: without("release.json"), "it lacks release.json"),
        (lambda: without("SHA256SUMS"), "SHA256SUMS is missing"),
        (
            lambda: {"release.json": '{"format": 3, "scoring_method": 1, "qrelay": "4.0"}'},
            "has format 3 .* Install qrelay 4.0 or later",
        ),
        (lambda: change_manifest(scoring_method=99), "scoring method 99, and this qrelay"),
        (lambda: with_checksums({"report.html": "", "qrels.txt": ""}), "0.1.0.* qrels.txt RUN"),
        (lambda: {"manifest.json": "{}", "judging.campaign.jsonl": ""}, "is a backup of a site"),
        (lambda: {"a": "1 Q0 a 1 1 a\n", "b": "1 Q0 a 1 1 b\n"}, "like a run"),
        (lambda: {"a": "1 0 a 1\n", "b": "2 0 a 1\n"}, "holds several files"),
        (lambda: dict.fromkeys(["1.zip", "2.zip"], zipped(make_files())), "several releases"),
        (lambda: make_files() | {"release.json": "[" * 10_000}, "In release.json: Invalid JSON"),
        (lambda: change_manifest(runs=["a", "a"]), "runs has a repeated entry"),
        (lambda: change_manifest(runs=["a"]), "a row that is no run's"),
        (lambda: change_manifest(runs=list(map(str, range(1001)))), "at most 1000"),
        (lambda: change_manifest(topic_count=3), "must have 3 different topics"),
        (lambda: change_manifest(kind="session"), "line 1: the topic has no session judgments"),
        (lambda: change_manifest(parameters={}), "In release.json"),
        (lambda: change_topic(topic="1"), "must have 2 different topics"),
        (lambda: change_topic(grades=[0]), "line 2: grades has 1 entries, and must have 5"),
        (lambda: change_topic(grades=[10] * 5), "grades.0: Input should be less than or equal"),
        (lambda: change_topic(documents=list("abcdd")), "documents has a repeated entry"),
        (lambda: change_topic(rankings=[[0]]), "rankings has 1 entries"),
        (lambda: change_topic(rankings=[[0], [5]]), "a position beyond the pool"),
        (lambda: change_topic(rankings=[[0], [1, 1]]), "a document twice"),
        (lambda: change_topic(machine_labels=[float("inf")] * 5), "machine_labels.0"),
        (lambda: change_topic(scores=[[0.1]]), "scores has 1 entries, and must have 2"),
        (lambda: change_topic(session_grades={"z": [1, 1]}), "is not in the pool"),
    ],
)
def test_what_is_no_valid_release_gets_a_message_that_says_why(tmp_path, content, message):
    assert re.match(f"r.zip.*{message}", refuse(tmp_path, content()))


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (schema, "MAX_RANKS", "line 1: there are more than 2 runs times pooled documents"),
        (schema, "MAX_DOCUMENTS", "line 1: there are more than 2 pooled documents"),
        (schema, "MAX_JUDGMENTS", "line 1: there are more than 2 judgments"),
        (schema, "MAX_JUDGED_RANKS", "line 1: there are more than 2 runs times judgments"),
        (limits, "RELEASE_LINE_BYTES", "pools.jsonl: has a line of more than"),
        (limits, "TABLE_BYTES", "has a size of more than"),
    ],
)
def test_each_limit_is_enforced(tmp_path, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 2)

    assert message in refuse(tmp_path, make_files())


def test_a_file_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path):
    files = make_files() | {"pools.jsonl": " " * (limits.UNPACKED_FLOOR + 1)}

    assert "unpacks to more than 200 times its size" in refuse(tmp_path, files)


@pytest.mark.parametrize("value", [None, "x", -1, 0, 1e300, [], [None], [[]], {}, {"a": {}}])
def test_any_value_in_any_field_gives_scores_or_an_input_error(tmp_path, value):
    changed = [change_manifest(**{name: value}) for name in schema.Manifest.model_fields]
    changed += [change_topic(**{name: value}) for name in schema.TopicRecord.model_fields]
    for files in changed:
        try:
            means = score(write(tmp_path, zipped(files), "r.zip"))
        except qrelay.InputError as error:
            means = str(error)
        assert json.dumps(means, allow_nan=False).startswith(('"r.zip: ', '{"own": {"AP": 0.'))
