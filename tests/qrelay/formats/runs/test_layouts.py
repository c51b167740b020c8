"""Runs as other tools write them."""

import json

import pytest

from qrelay.errors import InputError
from qrelay.formats import read_run, read_runs
from qrelay.formats.io.mapping import parse_field_mapping
from qrelay.formats.writers import run_lines
from tests.qrelay.formats.runs.test_runs import LISTS, RUN, lists
from tests.support.files import write

ROWS = [(t, d, rank) for t, documents in LISTS.items() for rank, d in enumerate(documents, 1)][::-1]


def lines(template):
    return "".join(template.format(t=t, d=d, r=r) + "\n" for t, d, r in ROWS)


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        (RUN.replace("mine", "mine more words at", 1).replace("0.75 mine", "0.75 mine 2"), ""),
        (RUN.replace("mine", "mine some words", 3), ""),
        ("<SYSDESC>BM25 k1 0.9 b 0.4 x</SYSDESC>\n" + RUN, ""),
        ("<SYSDESC>Two lines,\n1 of them 2 3 4</SYSDESC>\tN,Y\n" + RUN, ""),
        ("query,docid,position\nnothing found\nnone,,\n" + lines("{t},{d},{r}"), ""),
        (lines('{{"qid": {t}, "docno": "{d}", "score": -{r}}}'), ""),
        (json.dumps([{"qid": t, "hits": [{"_id": d, "_score": -r}]} for t, d, r in ROWS]), ""),
        ("Platz;Ware;Suche\n" + lines("{r};{d};{t}"), "topic=Suche,document=Ware,rank=Platz"),
        ("qid,docno,score,mine\n" + lines("{t},{d},{r},-{r}"), "score=mine"),
        (lines("{t} {d} {r}"), "rank=3"),
        (lines("{t} Q0 {d} {r} {r} x"), "rank=4"),
        (lines("{d} x {t} -{r}"), "topic=3,document=1,score=4"),
    ],
)
def test_other_layouts_give_the_same_lists(tmp_path, text, mapping):
    path, fields = write(tmp_path, text), parse_field_mapping(mapping)

    assert lists(read_run(path, fields)) == lists(next(read_runs([path], fields))) == LISTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RUN.replace("mine\n", "mine ", 1), "line 1: found 12 fields"),
        ("qid,docno,bm25,ce\n1,a,1,2\n", "qid, docno, bm25, ce.*--run-fields"),
        ("<SYSDESC>k1 0.9</SYSDESC>\n" + RUN.replace("1.5", "x"), "line 3: the score is 'x'"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_run(write(tmp_path, text))


@pytest.mark.parametrize("topic", ["#tag", "#10 envelope", "ash oars", "007"])
def test_a_topic_is_read_and_written_as_it_is_spelt(tmp_path, topic):
    run = read_run(write(tmp_path, f"query,docid,position\n{topic},a,1\n# a remark\noars,b,1\n"))

    assert lists(run) == {topic: ["a"], "oars": ["b"]}
    assert lists(read_run(write(tmp_path, "".join(run_lines(run))))) == lists(run)


@pytest.mark.parametrize("odd", ["{},{},{}", '{},"{}",{}', "{}, {} ,{}", ",,\r\n{},{},{}"])
def test_csv_keeps_rows_and_line_numbers_across_plain_and_odd_blocks(tmp_path, odd):
    rows = [
        (odd if n == 30_000 else "{},{},{}").format(1, f"document-{n}", f"-{n}.5") + "\r\n"
        for n in range(60_000)
    ]
    text = "".join(rows)

    assert lists(read_run(write(tmp_path, text))) == {"1": [f"document-{n}" for n in range(60_000)]}
    with pytest.raises(InputError, match=f"line {len(text.splitlines()) + 1}: the rank or score"):
        read_run(write(tmp_path, text + "1,x,?\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5,7,Q0,a,1,2.5,mine\n6,7,Q0,b,2,1.5,mine\n", "row numbers"),
        ("ash oars Q0 a 1 2.5 mine\nred hat Q0 b 1 1.5 mine\n", "only part of the topic"),
        ("qid,docid,distance\n7,a,0.1\n7,b,0.9\n", "has distances"),
    ],
)
def test_a_run_that_would_be_misread_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"{message}.*--run-fields"):
        read_run(write(tmp_path, text))


def test_distances_mapped_as_ranks_put_the_nearest_first(tmp_path):
    path = write(tmp_path, "qid,docid,distance\n7,b,0.9\n7,a,0.1\n")

    assert lists(read_run(path, {"rank": "distance"})) == {"7": ["a", "b"]}
