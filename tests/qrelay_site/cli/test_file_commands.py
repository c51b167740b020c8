import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from qrelay_site.cli import main
from tests.support.files import write

FILES = {
    "qrels": "1 0 a 1\n1 0 b 0\n2 0 c 2\n",
    "one": "1 Q0 a 1 2 my_run\n1 Q0 b 2 1 my_run\n2 Q0 x 1 2 my_run\n2 Q0 c 2 1 my_run\n",
    "two": "1 Q0 a 1 1 =two\n1 Q0 b 2 2 =two\n1 Q0 0 3 1 =two\n",
    "topics": "1\tash oars\n2\tbirch oars\n",
    "docs": '{"id": "a", "title": "Ash", "text": "Oars."}\n{"id": "b", "text": ""}\n',
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    for name, text in FILES.items():
        write(tmp_path, text, name)
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    ("options", "lines"),
    [
        ("", ["run         AP", "my_run  0.7500", "=two    0.2500"]),
        ("--format csv -q", ["run,topic,AP", "my_run,2,0.5", "'=two,all,0.25"]),
        ("--format latex", [r"\begin{tabular}{lr}", r"my\_run & 0.7500 \\"]),
        ("--format trec -q", [f"{'map':<22}\t2\t0.5000", f"{'runid':<22}\tall\tmy_run"]),
        ("--min-grade 2", ["my_run  0.2500"]),
    ],
)
def test_evaluate_prints_each_format(run, options, lines):
    result = run(f"evaluate qrels one two -m AP {options}")

    assert set(lines) <= set(result.stdout.splitlines())
    assert "=two: Missing, and scored 0: 1 judged topic (2)." in result.stderr


def test_evaluate_gives_scripts_means_topics_and_tests(run):
    answer = json.loads(run("evaluate qrels one two -m AP -q --test t --json").stdout)

    assert answer["runs"] == {"my_run": {"AP": 0.75}, "=two": {"AP": 0.25}}
    assert answer["by_topic"]["=two"] == {"AP": {"1": 0.5, "2": 0}}
    assert answer["comparisons"][0]["difference"] == 0.5


def test_a_refusal_is_one_message_and_leaves_the_output_file_alone(run, tmp_path):
    write(tmp_path, "q1 Q0 a 1 1 other\n", "bad")
    kept = write(tmp_path, "earlier results", "out")

    result = run("evaluate qrels one bad -o out")

    assert result.exit_code == 1
    assert "it has q1, and they have 1, 2" in result.stderr
    assert kept.read_text() == "earlier results"


def test_session_lists_that_share_a_tag_are_told_apart_by_their_files(run, tmp_path):
    write(tmp_path, "1 0 a 1:0\n1 0 b 0:1\n", "qrels")
    write(tmp_path, "1:oars:ash oars:specification\n", "topics")
    for number, document in enumerate("aab", 1):
        write(tmp_path, f"1 Q0 {document} 1 1 essex\n", f"lists/essex.RL{number}")

    answer = json.loads(run("evaluate qrels lists --history topics --json").stdout)

    assert answer["runs"]["essex.RL3"]["nsDCG@10"] == 1
    assert [(row["kind"], row["better"]) for row in answer["history"]] == [
        ("all", 1),
        ("specification", 1),
    ]


def get_summary(result):
    """What `inspect` prints below its preview."""
    return result.stdout.partition("\n\n")[2]


def test_inspect_warns_of_mistakes_in_a_run(run):
    assert get_summary(run("inspect two --as run --topics topics --docs docs")).splitlines() == [
        "Run =two: 1 topic, 3 documents.",
        "  2 documents have tied scores, and are ordered by descending id.",
        "  Ranks disagree with scores, and the scores decide, in 1 topic (1).",
        "  Missing: 1 topic (2).",
        "The pool has 3 documents.",
        "  There is no text for 2 pooled documents (0, b).",
    ]


def test_inspect_gives_no_warning_for_valid_files(run):
    assert (
        get_summary(run("inspect one --as run --qrels qrels"))
        == "Run my_run: 2 topics, 4 documents.\n"
    )
    assert get_summary(run("inspect qrels --as qrels --topics topics")) == (
        "Qrels: 2 topics, 3 judgments, 66.7% relevant. Grades: 0 (1), 1 (1), 2 (1).\n"
    )


@pytest.mark.parametrize(
    ("kind", "items"),
    [("topics", {"1": "ash oars", "2": "birch oars"}), ("docs", {"a": "Ash\nOars.", "b": ""})],
)
def test_inspect_gives_scripts_the_text(run, kind, items):
    assert json.loads(run(f"inspect {kind} --as {kind} --json").stdout)["items"] == items


def test_scoring_imports_nothing_slow(run):
    program = (
        "import sys; from qrelay_site.cli import main\n"
        "main(['evaluate', 'qrels', 'one'], standalone_mode=False)\n"
        "import qrelay.estimators.nist\n"
        "sys.exit(sorted({'django', 'scipy', 'matplotlib', 'ftfy'} & set(sys.modules)) or 0)"
    )

    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b""


INFERRED = "2 E x 1\n1 E 0 0\n"


def test_evaluate_scores_inferred_grades_but_does_not_count_them_as_judged(run, tmp_path):
    write(tmp_path, FILES["qrels"] + INFERRED, "completed")

    result = run("evaluate completed one -m AP -m Judged@2 --format csv")

    assert result.stdout.splitlines()[1] == "my_run,1.0,0.75"
    assert "Inferred, not judged by people: 2 of 5 grades." in result.stderr
    assert "minimum relevant grade 1." in result.stderr
    assert "--min-grade" in result.stderr
    assert "minimum relevant grade 2." in run("evaluate completed one --min-grade 2").stderr


@pytest.mark.parametrize(
    "line",
    [
        "evaluate {} one two --estimator model",
        "simulate {} one two --budget 1 --json --trace",
        "calibrate one --qrels {}",
    ],
)
def test_commands_that_need_judgments_skip_inferred_grades(run, tmp_path, line):
    write(tmp_path, FILES["qrels"] + INFERRED, "completed")

    result = run(line.format("completed"))

    assert (result.exit_code, result.stdout) == (0, run(line.format("qrels")).stdout)
    assert "Skipped 2 inferred grades" in result.stderr


def test_inspect_counts_inferred_grades_separately(run, tmp_path):
    write(tmp_path, FILES["qrels"] + INFERRED, "completed")

    summary = run("inspect completed --as qrels").stdout

    assert "3 judgments" in summary
    assert "Not counted above: 2 inferred grades." in summary
