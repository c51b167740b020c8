import json
import math

import pytest
from click.testing import CliRunner

from qrelay.formats import read_run
from qrelay_site.cli import main

DOCUMENTS = "d1\tjaguar cars\nd2\tjaguar and leopard\nd3\tleopard spots\nd4\tbig cats\n"
BASELINE = "baseline --topics topics.txt --docs docs.tsv"


@pytest.fixture
def qrelay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, **files):
        for name, text in {"docs_tsv": DOCUMENTS, **files}.items():
            (tmp_path / name.replace("_", ".")).write_text(text)
        return CliRunner().invoke(main, command.split(), catch_exceptions=False)

    return run


def test_hardness_covers_every_topic_of_any_run(qrelay):
    result = qrelay(
        "hardness a.txt b.txt --json",
        a_txt="1 Q0 x 1 2 a\n2 Q0 x 1 2 a\n",
        b_txt="1 Q0 x 1 2 b\n2 Q0 y 1 2 b\n3 Q0 y 1 2 b\n",
    )

    assert json.loads(result.stdout)["topics"] == {"1": 0, "2": pytest.approx(math.log(2)), "3": 0}


def test_hardness_refuses_a_single_run(qrelay):
    result = qrelay("hardness a.txt", a_txt="1 Q0 x 1 2 a\n")

    assert result.exit_code == 1
    assert "two or more" in result.stderr


def test_reliability_gives_both_stabilities(qrelay):
    table = "topic,a,b\n1,1,2\n2,2,5\n3,6,8\n"

    report = json.loads(qrelay("reliability s.csv --json", s_csv=table).stdout)

    # The mean squares are 6 for runs, 15.5 for topics and 0.5 for error.
    assert report["variance"] == pytest.approx({"runs": 11 / 6, "topics": 7.5, "interaction": 0.5})
    assert report["ranking_stability"] == pytest.approx(11 / 12)
    assert report["score_stability"] == pytest.approx(11 / 27)
    assert "0.917" in qrelay("reliability s.csv").stdout


def test_baseline_writes_a_run_and_names_the_topics_that_it_omits(qrelay):
    result = qrelay(f"{BASELINE} --depth 1", topics_txt="1\tleopard's spot\n2\tzeppelin\n")

    topic, _, document, rank, _, tag = result.stdout.split()
    assert (topic, document, rank, tag) == ("1", "d3", "1", "bm25")
    assert result.stderr == "bm25 found nothing for topics 2.\n"


@pytest.mark.parametrize(
    ("system", "third"),
    [
        ("combined", {"d1", "d2", "d3"}),
        ("unseen", {"d3"}),
        ("expanded --log log.tsv", {"d1", "d2", "d3", "d4"}),
    ],
)
def test_a_session_system_writes_three_lists(qrelay, tmp_path, system, third):
    log = "".join(f"{n}\t{text}\n" for n in "pqr" for text in ("jaguar", "leopard", "cats"))

    qrelay(
        f"{BASELINE} --tag s -o out --session {system}", topics_txt="1:jaguar:leopard", log_tsv=log
    )

    runs = map(read_run, sorted((tmp_path / "out").iterdir()))
    found = {run.name: set(run.ranking("1").documents) for run in runs}
    assert found == {"s.RL1": {"d1", "d2"}, "s.RL2": {"d2", "d3"}, "s.RL3": third}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--mu 100", "not a setting of bm25"),
        ("--session expanded", "go together"),
        ("--session combined", "needs a reformulation"),
        ("--tag ../up", "letters, digits"),
        ("-o .", "Is a directory"),
    ],
)
def test_baseline_refuses_options_that_do_not_fit(qrelay, options, message):
    result = qrelay(f"{BASELINE} {options}", topics_txt="1\tjaguar\n")

    assert result.exit_code != 0
    assert message in result.stderr
