import bz2
import gzip
import lzma
import tracemalloc

import ncompress
import pytest

from qrelay.errors import InputError
from qrelay.formats import read_run, read_runs
from qrelay.formats.writers import run_lines
from tests.support.files import RESAVED, tarred, write, zipped

RUN = "1 Q0 a 1 2.5 mine\n1 Q0 é 2 1.5 mine\n2 Q0 c 1 0.75 mine\n2 Q0 a 2 -0.5 mine\n"
LISTS = {"1": ["a", "é"], "2": ["c", "a"]}


def lists(run):
    return {topic: run.ranking(topic).documents for topic in run.topics}


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize("header", ["", "qid Q0 docno rank score tag\n"])
def test_a_run_reads_the_same_however_it_was_saved(tmp_path, way, header):
    run = read_run(write(tmp_path, RESAVED[way](header + RUN)))

    assert (run.name, lists(run)) == ("mine", LISTS)
    assert run.scores.tolist() == [2.5, 1.5, 0.75, -0.5]


@pytest.mark.parametrize(
    "text",
    [
        "1\ta\t1\n1\té\t2\n2\tc\t1\n2\ta\t2\n",
        "1 a 0\n2 c 0\n1 é 1\n2 a 1\n",
        "1 a 2\n1 é 1\n2 c 2\n2 a 1\n",
        "1 é 0.5\n1 a 0.9\n2 c 0.2\n2 a 0.1\n",
        "1 a 1 0.9\n1 é 2 0.5\n2 c 1 0.2\n2 a 2 0.1\n",
        "1 0 a 1 0.9\n1 0 é 2 0.5\n2 0 c 1 0.2\n2 0 a 2 0.1\n",
        "1 Q0 é 1 1 x\n2 Q0 a 1 1 x\n001 Q0 a 2 2 x\n02 Q0 c 2 1e1 x\n",
        "Score,Doc ID,Query ID\n1,é,1\n2,a,1\n5,c,2\n4,a,2\n",
        ",qid,docno,rank\n0,1,é,2\n1,1,a,1\n2,2,c,1\n3,2,a,2\n",
        "qid\tquery\tdocno\tscore\n1\ta b\ta\t2\n1\ta b\té\t1\n2\tx\tc\t2\n2\tx\ta\t1\n",
        "0,1,2\n1,a,2.5\n1,é,1.5\n2,c,2.5\n2,a,1.5\n",
        '{"1": {"é": 1, "a": 2}, "2": {"c": 3, "a": 0.5}, "3": {}}',
    ],
)
def test_other_layouts_give_the_same_order(tmp_path, text):
    assert lists(read_run(write(tmp_path, text))) == LISTS


def test_ties_are_ordered_by_descending_id_and_doubles_are_not_rounded(tmp_path):
    scores = {"a": "1.00000002", "b": "1.00000001", "c": "1", "d9": "1.0", "d10": "1e0"}
    text = "".join(f"1 Q0 {document} 1 {score} x\n" for document, score in scores.items())

    assert lists(read_run(write(tmp_path, text))) == {"1": ["a", "b", "d9", "d10", "c"]}


def test_ids_are_opaque(tmp_path):
    ids = ["0042", "42", "NA", "null", "p#1", "12345678901234567", 'a"b', "x,y;z"]
    text = "".join(f"q Q0 {id_} {n} {-n} bm25(k=1,b=2,3)\n" for n, id_ in enumerate(ids))

    assert lists(read_run(write(tmp_path, text))) == {"q": ids}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RUN.replace("Q0 c", "Q0 c d"), "line 3: found 7 fields where other lines have 6"),
        (RUN.replace("Q0 a 1", "Q0 1"), "line 1: found 5 fields"),
        (RUN + "3 Q0 a", "line 5: found 3 fields"),
        (RUN.replace("2.5", "NaN"), "line 1: the score is 'NaN'"),
        ("\n# x\n" + RUN.replace("0.75", "1e999"), "line 5: the score is '1e999'"),
        (RUN + "01 Q0 a 9 0 mine\n", "line 5: topic 1 already has the document a, on line 1"),
        ("1,a b,1\n1,c,2\n", "line 1: the document is 'a b'"),
        ("1,1.23457E+16,1\n", "spreadsheet has rounded"),
        ('1,a,1\n1,"b,2\n1,c,3\n', "line 2: this row is not valid CSV"),
        ("1 a 2\n1 b 1\n1 c 3\n", "could be ranks or scores"),
        ("1 0 a 1\n1 0 b 0\n", "as in a file of judgments"),
        ("score,qid,item\n2,1,5\n1,1,6\n", "line 1: the header does not say .* --run-fields"),
        ('{"1": {"a": 1, "a": 2}}', "'a' is a key twice"),
        ('{"1": {"a": NaN}}', "not a finite number"),
        ('{"1": {"a": 1,\n}}', "line 2: this is not valid JSON"),
        ("", "is empty"),
        ("Runs of\nmine\n1 a\n", "line 1: found 'Runs of', and no rows"),
        ("qid doc\tx\ny\n", "line 1: .* and no rows"),
        ("1;a;999\n1;b;1,000\n", "line 2: .* no separator for thousands"),
        ("1 Q0 a 1 2 x\n1 Q0 b c 2 1 x\n", "line 2: found 7 fields"),
        (bytes(range(8)) * 9, "not a text file"),
        (gzip.compress(RUN.encode())[:-9], "cut short"),
        (zipped({"[Content_Types].xml": ""}), "Save it as CSV"),
        (zipped({"a": RUN, "b": RUN}), "holds several files"),
    ],
    ids=range(24),
)
def test_a_bad_run_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"^file.txt.*{message}"):
        read_run(write(tmp_path, text))


def test_line_numbers_hold_across_blocks(tmp_path):
    lines = [f"{n // 100} Q0 document{n} 1 {-n} x\n\n" for n in range(40_000)]
    lines[39_000] = "390 Q0 bad 1 ? x\n\n"

    with pytest.raises(InputError, match=r"line 78001: the score is '[?]'"):
        read_run(write(tmp_path, "".join(lines)))


def test_one_long_id_is_kept_whole_and_costs_little_memory(tmp_path):
    long = "x" * 200_000
    lines = [f"1 Q0 d{n} 1 {n // 2} x\n" for n in range(50_000)]
    path = write(tmp_path, "".join(lines) + f"1 Q0 {long} 1 24999 x\n")

    tracemalloc.start()
    documents = read_run(path).ranking("1").documents
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert documents[:3] == [long, "d49999", "d49998"]
    assert peak < 50e6


@pytest.mark.parametrize("module", [gzip, bz2, lzma, ncompress])
def test_compression_is_detected_by_content(tmp_path, module):
    assert lists(read_run(write(tmp_path, module.compress(RUN.encode())))) == LISTS


def test_folders_and_archives_give_their_runs_and_skip_other_files(tmp_path):
    def tagged(tag):
        return RUN.replace("mine", tag).encode()

    write(tmp_path, tagged("a"), "runs/1.txt")
    write(tmp_path, b"\0\0\0", "runs/.DS_Store")
    write(tmp_path, "Our runs.", "runs/README.md")
    write(tmp_path, zipped({"x/b": tagged("b"), "__MACOSX/x/b": "?"}), "runs/2.zip")
    members = {"./c.gz": gzip.compress(tagged("c")), "d.zip": zipped({"d": tagged("d")})}
    write(tmp_path, tarred(members), "runs/deep/3.tgz")

    runs = list(read_runs([tmp_path / "runs"]))

    assert [(run.name, lists(run)) for run in runs] == [(name, LISTS) for name in "abcd"]


def test_an_error_in_an_archive_names_the_member(tmp_path):
    path = write(tmp_path, zipped({"team/bad.txt": RUN + "1 Q0\n"}), "all.zip")

    with pytest.raises(InputError, match=r"all\.zip/team/bad\.txt, line 5"):
        list(read_runs([path]))


@pytest.mark.parametrize(
    ("files", "names"),
    [
        (["a.txt", "b.txt.gz"], ["a", "b"]),
        (["x/run.txt", "y/run.txt"], ["x/run", "y/run"]),
        (["a.txt", "a.txt"], ["a#1", "a#2"]),
        (["mine.RL1"], ["mine.RL1"]),
    ],
)
def test_runs_that_share_a_tag_are_named_by_their_files(tmp_path, files, names):
    paths = [write(tmp_path, RUN, name) for name in files]

    assert [run.name for run in read_runs(paths)] == names


def test_a_written_run_reads_back(tmp_path):
    run = read_run(write(tmp_path, RUN))

    assert "".join(run_lines(run)) == RUN
