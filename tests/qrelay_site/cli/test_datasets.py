"""Commands that are given `irds:NAME` in place of a file."""

import json
import tempfile

import pytest
from click.testing import CliRunner

from judging.models import Campaign, Import, Upload
from qrelay_site.cli import main
from tests.support.datasets import register_dataset
from tests.support.files import write


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command line, in which D stands for a dataset. It must leave no temporary file."""
    dataset = register_dataset(tmp_path)
    write(tmp_path, "7 Q0 a 1 2 mine\n7 Q0 x 2 1 mine\n8 Q0 c 1 1 mine\n", "mine")
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    monkeypatch.chdir(tmp_path)

    def run(line):
        words = [dataset if word == "D" else word for word in line.split()]
        ended = CliRunner().invoke(main, words, catch_exceptions=False)
        assert not list(temporary.glob("qrelay-*"))
        return ended

    return run


def test_evaluate_takes_a_datasets_qrels_and_its_scored_documents(run):
    means = json.loads(run("evaluate D D mine -m AP --json").stdout)["runs"]

    assert [by["AP"] for by in means.values()] == [0.75, 1]


def test_baseline_ranks_a_datasets_documents_for_its_topics(run):
    lines = run("baseline --topics D --docs D --depth 1").stdout.splitlines()

    assert [line.split()[:3] for line in lines] == [["007", "Q0", "a"], ["8", "Q0", "c"]]


def test_simulate_replays_a_dataset(run):
    printed = run("simulate D D mine --budget 3 --strategy depth --json").stdout

    assert len(json.loads(printed)["results"][0]["runs"]) == 2


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("D --as topics", "2 topics"),
        ("D --as qrels --topics D", "3 "),
        ("D --as docs --qrels D", "4 documents"),
        ("D --as docs --quick", "Ash oars last."),
        ("D --as run", "2 topics"),
        ("mine --as run --qrels D --docs D", "The pool has 3 documents"),
    ],
)
def test_inspect_describes_each_part(run, line, expected):
    ended = run(f"inspect {line}")

    assert ended.exit_code == 0
    assert expected in ended.stdout


@pytest.fixture
def create(run, transactional_db, monkeypatch):
    # The test database has its tables already.
    for command in ("create", "add"):
        monkeypatch.setattr(f"qrelay_site.cli.commands.{command}.migrate_database", lambda: None)
    return lambda options: run(f"create oars --topics D {options}")


def list_documents():
    return sorted(Campaign.objects.get().documents.values_list("key", flat=True))


def test_create_copies_the_pooled_documents_and_add_looks_up_a_late_runs(create, run, tmp_path):
    write(tmp_path, "8 Q0 d 1 1 late\n", "late")

    assert "Opened oars: 2 topics, 1 run." in create("--runs D --docs D --qrels D").stdout
    assert list_documents() == ["a", "b", "c"]
    assert {
        (name[:5], path) for name, path in Upload.objects.values_list("name", "local_path")
    } == {("irds:", "")}

    assert "Adds the text of 1 pooled document." in run("add oars --runs late").stdout
    assert list_documents() == ["a", "b", "c", "d"]


def test_a_dataset_supplies_gold_and_what_a_file_lacks(create, tmp_path):
    write(tmp_path, "x\tNot in the dataset.\n", "extra.tsv")
    write(tmp_path, "8 0 d 0\n", "gold")

    assert create("--runs mine --docs D extra.tsv --gold gold --dry-run").exit_code == 0
    assert create("--runs mine --docs D extra.tsv --gold gold").exit_code == 0
    assert list_documents() == ["a", "c", "d", "x"]


def test_runs_with_other_ids_than_the_datasets_open_no_campaign(create, tmp_path):
    write(tmp_path, "8 Q0 Z 1 1 other\n", "other")

    refused = create("--runs other --docs D")

    assert "has none of the 1 pooled document without text (Z)" in refused.stderr
    assert not Campaign.objects.exists()


def test_an_upload_that_is_named_like_a_dataset_is_never_looked_up(create, run, tmp_path):
    write(tmp_path, "8 Q0 d 1 1 late\n", "late")
    create("--runs D --docs D")
    Import.objects.update(via=Import.Via.BROWSER)

    assert "No text for 1 document (d)" in run("add oars --runs late").stdout


def test_an_unknown_dataset_is_one_line(run):
    for line in ["evaluate irds:zzzz mine", "baseline --topics irds:zzzz --docs D"]:
        assert run(line).stderr == "Error: ir_datasets has no dataset 'zzzz'.\n"
