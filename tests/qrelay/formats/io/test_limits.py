"""Oversized input is refused by a process whose memory and processor time are capped."""

import gzip
import os
import subprocess
import sys

import pytest

from qrelay.errors import InputError
from qrelay.formats import read_documents, read_run, read_runs
from qrelay.formats.io import limits
from tests.support.files import tarred, write, zipped

RUN = b"1 Q0 a 1 2.5 mine\n"
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from qrelay_site.cli import main
main(sys.argv[1:])
"""


def repeated(content, megabytes, start=b""):
    """A small gzip file that unpacks to this much."""
    return gzip.compress(start) + gzip.compress(content * (2**20 // len(content))) * megabytes


def nested(content, layers):
    return nested(gzip.compress(content), layers - 1) if layers else content


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap on memory")
@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("run", lambda: repeated(RUN, 4000, RUN), "unpacks to more than 200 times"),
        ("run", lambda: repeated(b"\n", 4000, RUN), "unpacks to more than 200 times"),
        ("run", lambda: repeated(b"x", 4000), "line of more than 1 MB"),
        ("run", lambda: nested(RUN, 6), "more than 5 layers deep"),
        ("qrels", lambda: b'{"1":' * 200_000, "nested too deeply"),
        ("qrels", lambda: b"1 " * 5000, "over 1,000 columns"),
        ("topics", lambda: repeated(b"\n", 4000), "which is the limit"),
        ("docs", lambda: repeated(b"\n", 4000, b"<DOC><DOCNO>"), "unpacks to more than 900"),
    ],
)
def test_input_past_a_limit_is_refused_quickly(tmp_path, kind, content, message):
    command = [sys.executable, "-c", CAPPED, "inspect", write(tmp_path, content()), "--as", kind]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}

    done = subprocess.run(command, capture_output=True, text=True, env=environment)

    assert done.returncode == 1
    assert message in done.stderr


@pytest.mark.parametrize("start", ["<DOC><DOCNO>", '{"id": "', '[{"id": "', "a\t"])
def test_too_large_a_document_is_refused(tmp_path, monkeypatch, start):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", limits.MB)

    with pytest.raises(InputError, match="1 MB, which is the limit"):
        list(read_documents([write(tmp_path, start + "x" * 3 * limits.MB)]))


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_too_many_entries_are_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(limits, "ARCHIVE_ENTRIES", 2)

    with pytest.raises(InputError, match="more than 2 entries"):
        list(read_runs([write(tmp_path, pack(dict.fromkeys("abc", RUN)))]))


@pytest.mark.parametrize("limit", ["TABLE_ROWS", "TABLE_BYTES"])
def test_too_large_a_table_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)

    with pytest.raises(InputError, match="which is the limit"):
        read_run(write(tmp_path, RUN * 3))
