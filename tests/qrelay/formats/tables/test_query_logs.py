import pytest

from qrelay.errors import InputError
from qrelay.formats.tables.query_logs import read_query_log


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "log.txt").write_text(text)
        return list(read_query_log(tmp_path / "log.txt"))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "7\tcats, big\t1136073660\n",
        "March\n\n7\tcats, big\t2006-01-01T01:01:00+01:00\n",
        "AnonID\tQuery\tQueryTime\tItemRank\tClickURL\n7\tcats, big\t2006-01-01 00:01:00\n",
        'time,query,user\n1136073660,"cats, big",7\n',
        "User;Query;Time\n7;cats, big;1136073660\n",
    ],
)
def test_a_query_log_reads_the_same_however_it_was_saved(read, text):
    assert read(text) == [("7", "cats, big", 1136073660)]


def test_an_anchor_log_has_no_times_and_may_have_unpaired_quotes(read):
    assert read('p\t"cats\nq\tdogs\n') == [("p", '"cats', None), ("q", "dogs", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cats\ndogs\n", "holds no log"),
        ("7\tcats\t1136073660\n7\tdogs\t01/02/2006\n", "line 2: the time is '01/02/2006'"),
        ("7\tcats\t38777.3\n", "line 1: the time is '38777.3'"),
        ("p\tcats\nq\n", "line 2: found only 'q'"),
    ],
)
def test_a_malformed_log_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
