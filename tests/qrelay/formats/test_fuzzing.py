"""Whatever the bytes, a reader gives a result or an InputError."""

import gzip
import os
import random

import pytest

from qrelay.errors import InputError
from qrelay.formats import inspection, read_documents, read_qrels, read_runs, read_topics
from qrelay.formats.writers import qrels_lines
from qrelay.scoring.evaluation import evaluate
from tests.qrelay.formats.documents import test_documents
from tests.qrelay.formats.qrels import test_qrels
from tests.qrelay.formats.runs import test_runs
from tests.qrelay.formats.topics import test_topics
from tests.support.files import RESAVED, tarred, write

ROUNDS = int(os.environ.get("QRELAY_FUZZ_ROUNDS", 600))
PIECES = [
    *(bytes([octet]) for octet in b' \t\n\r,;:|"#<>&{}[]\\-.0129eE\x00\x85\xa0\xed\xff'),
    *(b"nan", b"1e999", b"null", b"Q0", b"\xef\xbb\xbf", b"\xff\xfe", b"\\ud800", b"9" * 300),
    *(b"topic", b"docid", b"grade", b"probability", b"<top>", b"</DOC>", b"\xc2\xb2", b"&#0;"),
]
TABLES = [
    test_runs.RUN,
    "qid docno rank score\n1 a 1 2.5\n1 b 2 1.5\n",
    "1 a 1\n1 b 2\n",
    "query docid One Two\nq a 1 2\nq b 0 0\n",
    *("".join(qrels_lines(qrels)) for qrels in test_qrels.KINDS),
]
SAMPLES = [
    *(resave(table) for table in TABLES for resave in list(RESAVED.values())[::3]),
    *test_topics.FORMATS,
    *test_documents.FORMATS.values(),
    '{"1": {"a": 2, "b": 0}}',
    gzip.compress(test_runs.RUN.encode(), mtime=0),
    tarred({"a": test_runs.RUN.encode()}),
]


def mutated(rng):
    sample = rng.choice(SAMPLES)
    data = bytearray(sample.encode() if isinstance(sample, str) else sample)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randrange(len(data) + 1)
        data[start : start + rng.choice([0, 0, 1, 1, 3, 40])] = rng.choice([b"", *PIECES])
    return bytes(data)


def use_as_runs(path):
    return [inspection.describe_run(run) for run in read_runs([path])]


def use_as_qrels(path):
    qrels = read_qrels(path)
    inspection.describe_qrels(qrels)
    run = {"1": {"a": 2.0, "10": 1.0}}
    return evaluate(qrels, {"x.RL1": run, "x.RL2": run}).means


def use_as_topics(path):
    return [repr(topic).encode() + topic.query.encode() for topic in read_topics(path)]


def use_as_documents(path):
    return [document.shown_text.encode() for document in read_documents([path])]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("use", [use_as_runs, use_as_qrels, use_as_topics, use_as_documents])
def test_damaged_files_end_in_a_result_or_a_clear_error(tmp_path, use):
    rng = random.Random(use.__name__)
    read = 0
    for _ in range(ROUNDS):
        data = mutated(rng)
        try:
            read += bool(use(write(tmp_path, data, "file")))
        except InputError:
            continue
        except Exception as error:
            error.add_note(f"The file was {data!r}")
            raise

    assert ROUNDS / 50 < read < ROUNDS
