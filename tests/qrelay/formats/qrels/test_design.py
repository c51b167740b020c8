import pytest

from qrelay.data.qrels import TopicTarget
from qrelay.errors import InputError
from qrelay.formats import read_qrels
from qrelay.formats.writers import qrels_lines

HEADER = "topic document grade method probability min_grade target progress\n"
FIRST = "1 a 1 1 0.5 2 8 0.25\n"


def read(tmp_path, text):
    (tmp_path / "prels").write_text(text)
    return read_qrels(tmp_path / "prels")


def test_graded_prels_are_read_and_written_whole(tmp_path):
    text = HEADER + FIRST + "1 b 2 0 1.0 2 8 0.25\n2 a 0 1 0.5 2 16 1.0\n"

    prels = read(tmp_path, text)

    assert prels.min_grade == 2
    assert prels.targets == {"1": TopicTarget(8, 0.25), "2": TopicTarget(16, 1)}
    assert "".join(qrels_lines(prels)) == text


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("1 b 1 1 0.5 2 16 0.25", "target is '16', unlike on the topic's first line"),
        ("2 b 1 1 0.5 2 0 1", "target is '0', not a whole number above 0"),
        ("2 b 1 1 0.5 2 8 0", "progress is '0', not above 0"),
        ("2 b 1 1 0.5 2 8 x", "progress is 'x'"),
        ("2 b 1 1 0.5 1 8 1", "min_grade is '1', but it must be above 0, and the same"),
    ],
)
def test_a_bad_design_is_refused_with_its_line(tmp_path, line, problem):
    with pytest.raises(InputError, match=f"3.*{problem}"):
        read(tmp_path, f"{HEADER}{FIRST}{line}\n")
