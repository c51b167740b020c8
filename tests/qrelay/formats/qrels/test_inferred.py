from dataclasses import replace

import pytest

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.errors import InputError
from qrelay.formats import read_qrels
from qrelay.formats.writers import qrels_lines
from tests.support.files import RESAVED, write

PLAIN = Qrels({"1": {"20": 2}}, inferred=Qrels({"1": {"10": 1, "30": 0}, "2": {"10": 3}}))
SUBTOPICS = replace(
    Qrels.from_subtopics({"1": {"b": {"1": 0, "2": 1}}}),
    inferred=Qrels.from_subtopics({"1": {"a": {"1": 1}, "c": {"2": 0}}}),
)
SESSION = Qrels(
    {"1": {"b": 1}},
    QrelsKind.SESSION,
    second_grades={"1": {"b": 0}},
    inferred=Qrels({"1": {"a": 0}}, QrelsKind.SESSION, second_grades={"1": {"a": 2}}),
)


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize(
    ("qrels", "text"),
    [
        (PLAIN, "1 E 10 1\n1 0 20 2\n1 E 30 0\n2 E 10 3\n"),
        (SUBTOPICS, "1 1 a 01\n1 1 b 0\n1 2 b 1\n1 2 c 00\n"),
        (SESSION, "1 E a 0:2\n1 0 b 1:0\n"),
    ],
    ids=["plain", "subtopics", "session"],
)
def test_inferred_grades_are_marked_and_read_back_apart(tmp_path, qrels, text, way):
    assert "".join(qrels_lines(qrels)) == text
    assert read_qrels(write(tmp_path, RESAVED[way](text))) == qrels


@pytest.mark.parametrize("name", ["iteration", "Q0", "mark"])
def test_mark_is_found_under_any_header(tmp_path, name):
    qrels = read_qrels(write(tmp_path, f"qid {name} docid rel\n1 E a 1\n1 0 b 2\n"))

    assert qrels == Qrels({"1": {"b": 2}}, inferred=Qrels({"1": {"a": 1}}))


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("1 D a 1\n1 E a 0\n1 E b 1\n", id="a subtopic named E"),
        pytest.param("1 d a 1\n1 e a 0\n1 e b 1\n", id="a subtopic named e"),
        pytest.param("1 1 a 01\n1 2 a 00\n1 2 b 01\n", id="every grade padded"),
        pytest.param("1 0 a 01\n1 0 b 1\n", id="plain qrels"),
        pytest.param("1 1 a 01\n1 2 b 1\n", id="judging rounds"),
    ],
)
def test_what_only_looks_like_a_mark_is_a_judgment(tmp_path, text):
    qrels = read_qrels(write(tmp_path, text))

    assert (qrels.grades, qrels.inferred) == ({"1": {"a": 1, "b": 1}}, None)


def test_judgment_added_to_completed_qrels_prevails(tmp_path):
    qrels = read_qrels(write(tmp_path, "1 E a 1\n1 E b 1\n1 0 a 0\n"))

    assert qrels.with_inferred().grades == {"1": {"a": 0, "b": 1}}


def test_file_of_inferred_grades_alone_has_no_judgments(tmp_path):
    qrels = read_qrels(write(tmp_path, "1 E a 1\n"))

    assert qrels.with_inferred().grades == {"1": {"a": 1}}
    with pytest.raises(InputError, match="Every grade in the qrels is inferred"):
        qrels.without_inferred()


@pytest.mark.parametrize("marks", [("0", "e", "e"), ("q0", "e", "E"), ("Q0", "E", "e")])
def test_marks_are_read_in_either_case(tmp_path, marks):
    qrels = read_qrels(write(tmp_path, "1 {} a 2\n1 {} b 1\n1 {} c 0\n".format(*marks)))

    assert qrels == Qrels({"1": {"a": 2}}, inferred=Qrels({"1": {"b": 1, "c": 0}}))
