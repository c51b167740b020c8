import pytest

from qrelay.data.qrels import GradeProbabilities, Qrels, QrelsKind, Selection
from qrelay.errors import InputError
from qrelay.formats import read_machine_labels, read_qrels
from qrelay.formats.writers import csv_lines, qrels_lines
from tests.support.files import RESAVED, write

QRELS = "1 0 a 2\n1 0 é 0\n2 0 a -1\n2 0 c 16\n"
GRADES = {"1": {"a": 2, "é": 0}, "2": {"a": -1, "c": 16}}
PAIR = {"1": {"10": 1, "20": 0}}
KINDS = [
    Qrels(GRADES),
    Qrels(PAIR, QrelsKind.PRELS, draws={"1": {"10": Selection(1, 0.25), "20": Selection(0, 1.0)}}),
    Qrels({"1": {"10": 2, "20": -1}}, QrelsKind.STRATIFIED, strata={"1": {"10": "1", "20": "2"}}),
    Qrels.from_subtopics({"1": {"a": {"1": 0, "2": 1}, "b": {"1": 2}}}),
    Qrels(PAIR, QrelsKind.SESSION, second_grades={"1": {"10": -1, "20": 2}}),
    Qrels(
        {"1": {"a": 1, "b": -1}},
        QrelsKind.PROBABILITIES,
        probabilities={
            "1": {"a": GradeProbabilities(1, (1, 0)), "b": GradeProbabilities(0.25, (0.25, 0.125))}
        },
    ),
]


@pytest.mark.parametrize("way", RESAVED)
@pytest.mark.parametrize("qrels", KINDS, ids=lambda qrels: qrels.kind)
def test_each_kind_reads_back_however_it_was_saved(tmp_path, qrels, way):
    assert read_qrels(write(tmp_path, RESAVED[way]("".join(qrels_lines(qrels))))) == qrels


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\n1\ta\t2\n1\té\t0\n2\ta\t-1\n2\tc\t16\n",
        "1\ta\t2\n1\té\t0\n2\ta\t-1\n2\tc\t16\n",
        "Label;Document;Topic\n2,0;a;1\n0;é;01\n-1;a;2\n16;c;2\n",
        "1 0.5 a 2.0\n2 Q0 a -1\n1 1 é 0\n2 1 c 16\n",
        "1,0,a,2\n1.0,0,é,0\n2,0,a,-1\n2.00,0,c,16\n",
        QRELS + "1 0 a 2\n",
        "Track 2 round 1\n" + QRELS,
        QRELS.replace("\n", " 0.93\n"),
        QRELS.replace("\n", " 1700000000\n"),
        QRELS.replace("\n", " 1\n"),
        '{"1": {"a": 2.0, "é": 0}, "2": {"a": -1, "c": 16}}',
    ],
)
def test_other_layouts_give_the_same_grades(tmp_path, text):
    qrels = read_qrels(write(tmp_path, text))

    assert (qrels.kind, qrels.grades) == (QrelsKind.PLAIN, GRADES)


def test_quepid_cases_are_keyed_by_query(tmp_path):
    text = 'query,docid,rating\n"oars, ash",a,3.0\nunrated,,\n -minus,b,0.0\n#tag,c,1.0\n#tag,d,'

    grades = read_qrels(write(tmp_path, text)).grades

    assert grades == {"oars, ash": {"a": 3}, "-minus": {"b": 0}, "#tag": {"c": 1}}


def test_quepid_books_take_the_lower_median_and_say_so(tmp_path):
    text = "query,docid,Anonymous,Anonymous,Third\nq,a,3.0,1.0,2.0\nq,b,,0.0,1.0\nq,c,,,\n"

    qrels = read_qrels(write(tmp_path, text))

    assert qrels.grades == {"q": {"a": 2, "b": 0}}
    assert "Judges differ on 2 documents" in qrels.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QRELS.replace("16", "0.5"), "line 4: the grade is '0.5', which is not a whole"),
        (QRELS.replace("a 2", "a yes"), "line 1: the grade is 'yes'"),
        (QRELS.replace("16", "99999"), "line 4: .* too large"),
        (QRELS + "1 0 a 1\n", "line 5: document a of topic 1 has the grade 1, but 2"),
        ("1 1 a 1\n1 2 a 1\n1 2 a 0\n", "line 3: document a"),
        ("1 a 1 1 0.5\n1 b 1 1 0\n", "line 2: the probability is '0'"),
        ("1 a 1 1 0.5\n1 b 1 7 1\n", "line 2: the method is '7'"),
        ("1 0 a 1:2\n1 0 b 1\n", "line 2: the second grade"),
        ("1 0 a 0 1\n1 0 b 1 0\n", "either column 4 or column 5"),
        ("1 0 a 2 1\n1 0 b 1 3\n", "either column 4 or column 5"),
        ("1 0 a 2 0\n1 0 b 1 35\n", "either column 4 or column 5"),
        ("1 0 a 2 -1\n1 0 b 0 1\n", "either column 4 or column 5"),
        ("1 Q0 a 1 2.5 mine\n", "like a run"),
        ('{"1": {"a": 0.5}}', "topic 1, document a: .* not a whole number"),
    ],
)
def test_bad_judgments_are_refused_with_their_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_qrels(write(tmp_path, text))


def test_subtopics_that_disagree_need_a_rule(tmp_path):
    qrels = read_qrels(write(tmp_path, "1 1 a 0\n1 2 a 2\n1 2 b 1\n"))

    with pytest.raises(InputError, match="Document a of topic 1"):
        qrels.ad_hoc()
    assert qrels.ad_hoc("first").grades == {"1": {"a": 0, "b": 0}}
    assert qrels.ad_hoc("highest").grades == {"1": {"a": 2, "b": 1}}


@pytest.mark.parametrize(
    "text",
    [
        "1 0 a 0.25\n",
        "1 Q0 a 1 0.25 model\n",
        "qid,docid,probability\n1,a,0.25\n",
        '{"1":{"a":0.25}}',
    ],
)
def test_machine_labels_need_not_be_whole(tmp_path, text):
    assert read_machine_labels(write(tmp_path, text)) == {"1": {"a": 0.25}}


def test_csv_cells_cannot_turn_into_formulas():
    lines = csv_lines([["=1+1", " @x", "-2.5", -3, "a\rb", "+a,b"]])

    assert list(lines) == ['\'=1+1,\' @x,-2.5,-3,"a\rb","\'+a,b"\n']


def test_strata_with_nothing_unsampled_are_read_with_a_note(tmp_path):
    qrels = read_qrels(write(tmp_path, "1 0 a 2 0\n1 0 b 1 1\n"))

    assert qrels.grades == {"1": {"a": 0, "b": 1}}
    assert "read as the stratum" in qrels.notes[0]
