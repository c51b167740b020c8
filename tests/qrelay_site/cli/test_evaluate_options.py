"""`qrelay evaluate` with trec_eval's options."""

import pytest
from click.testing import CliRunner

from qrelay_site.cli import main
from tests.support.files import write


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    write(tmp_path, "1 0 a 1\n1 0 b 2\n1 0 c 2\n2 0 a 2\n", "qrels")
    write(tmp_path, "1 Q0 x 1 4 r\n1 Q0 a 2 3 r\n1 Q0 b 3 2 r\n1 Q0 c 4 1 r\n", "run")
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(
        main, ["evaluate", *line.split()], catch_exceptions=False
    )


def test_a_trec_eval_command_line_prints_trec_evals_lines(evaluate):
    measures = "-m num_q -m num_ret -m num_rel -m gm_map -m P.1,2 -m iprec_at_recall.0.5"

    printed = evaluate(f"-q -c -l2 -J -M3 {measures} --format trec qrels run").stdout

    rows = [" ".join(line.split()) for line in printed.splitlines()]
    assert rows[:2] == ["num_ret 1 2", "num_rel 1 2"]
    assert rows[10:] == [
        "runid all r",
        "num_q all 2",
        "num_ret all 2",
        "num_rel all 3",
        "gm_map all 0.0016",
        "P_1 all 0.0000",
        "P_2 all 0.2500",
        "iprec_at_recall_0.50 all 0.2500",
    ]


def test_fields_say_which_columns_are_which(evaluate, tmp_path):
    write(tmp_path, "stars,ean,key\n2,b,1\n0,a,1\n", "stars.csv")
    write(tmp_path, "ean,key,boost\na,1,9\nb,1,3\n", "hits.csv")
    pair = "topic=key,document=ean"

    printed = evaluate(
        f"stars.csv hits.csv -m RR --qrels-fields {pair},grade=stars --run-fields {pair},score=3"
    )

    assert printed.stdout.split() == ["run", "RR", "hits", "0.5000"]


def test_omitted_topics_cannot_be_both_scored_and_skipped(evaluate):
    assert "Choose one" in evaluate("-c --skip-omitted qrels run").stderr
