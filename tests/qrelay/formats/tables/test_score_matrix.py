import pytest

from qrelay.errors import InputError
from qrelay.formats.tables.score_matrix import read_score_matrix

SCORES = [[0.25, 0.5], [0, 1], [0.125, 0.75]]


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "ap.csv").write_text(text)
        return read_score_matrix(tmp_path / "ap.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        "0.25,0.5\n0,1\n0.125,0.75\n",
        "a,b\n0.25,0.5\n0,1\n0.125,0.75",
        "401,0.25,0.5\n402,0,1\n403,0.125,0.75\n",
        "Thema,a,b\n401,0.25,0.5\n402,0,1\n403,0.125,0.75\n",
        "a,b,Topic ID\n0.25,0.5,1\n0,1,2\n0.125,0.75,3\n",
        "topic,query,a,b\nq1,cats,0.25,0.5\nq2,dogs,0,1\nq3,mice,0.125,0.75\n",
        "a,b,note\n0.25,0.5,seen\n0,1,seen\n0.125,0.75,new\n",
        "topic,7,12\n1,0.25,0.5\n2,0,1\n3,0.125,0.75\n",
        ",0,1\n0,0.25,0.5\n1,0,1\n2,0.125,0.75\n",
        "1,2\n0.25,0.5\n0,1\n0.125,0.75\n",
        '"a" "b"\n"1" 0.25 0.5\n"2" 0 1\n"3" 0.125 0.75\n',
        "AP by topic;;\n\nTopic;a;b\n1;0,25;0,5\n;;\n2;0;1\n3;0,125;0,75\n",
        "AP, 2024\ntopic\trun a\trun b\n1\t0.25\t0.5\n2\t0\t1\n3\t0.125\t0.75\n",
        "run,401,402,403\na,0.25,0,0.125\nb,0.5,1,0.75\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    assert read(text).scores.tolist() == SCORES


def test_summary_rows_and_columns_are_skipped(read):
    table = read("topic,a,b,Mean\n1,0.25,0.5,.4\n2,0,1,.5\n3,0.125,0.75,.4\nall,.1,.8,.4\n")

    assert table.scores.tolist() == SCORES
    assert len(table.notes) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no table"),
        ("a,b\n0.1,NA\n0.2,0.3\n0.2,0.3\n", "line 2: the score in column b is 'NA'"),
        ("a,b\n0.1,oops\n0.2,0.3\n0.2,0.3\n", "line 2: the score in column b is 'oops'"),
        ("a,b,c\n0.1,,\n0.2,0.3,0\n0.2,0.3,0\n", "line 2: the score in column b is ''"),
        ("a,b\n0.1,0.2\n0.3\n0.2,0.3\n", "line 3: the score in column b is ''"),
        ("a,b\n0.1,0.2\n0.3,0.1,0.5\n0.2,0.3\n", "line 3: found 3 fields"),
        ("topic,run,AP,RR\n1,a,.1,1\n1,b,.2,1\n2,a,.3,1\n", "line 3: '1' heads a second row"),
        ("301 0 17 1\n301 0 18 0\n302 0 17 2\n", "line 2: '301' heads a second row"),
        ("301 Q0 17 1 2.5 mine\n301 Q0 18 2 1.5 mine\n", "line 2: '301' heads a second row"),
        ("5,9\n6,3\n7,7\n", "could hold topics or scores"),
    ],
)
def test_a_malformed_or_ambiguous_table_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
