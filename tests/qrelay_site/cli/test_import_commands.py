from click.testing import CliRunner

from judging.models import Campaign, Import, Judgment
from qrelay_site.cli import main


def run(*arguments, **options):
    return CliRunner().invoke(main, list(map(str, arguments)), **options)


def test_dry_run_prints_how_each_file_is_read_and_leaves_nothing(db, track):
    output = run("create", "trial", *track.arguments, "--dry-run").output

    assert "Runs from r0.txt" in output
    assert "--doc-fields" in output
    assert "Adds 6 topics (1, 2, 3 and 3 more)." in output
    assert not Campaign.objects.exists()


def test_mapped_file_is_listed_withdrawn_after_a_question_and_restored(campaign, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("a,b,c,d\n1,D1-1,0,2\n")
    run("add", "trial", "--qrels", sheet, "--qrels-fields", "topic=a,document=b,grade=d")
    number, grades = Import.objects.latest("pk").pk, Judgment.objects.values_list("grade")
    assert "sheet.csv: qrels, 1 grade on 1 topic" in run("imports", "list", "trial").output

    assert run("imports", "withdraw", "trial", number, input="n\n").exit_code == 1
    assert list(grades.all()) == [(2,)]
    run("imports", "withdraw", "trial", number, "--file", "qrels", input="y\n")

    assert not grades.exists()
    assert "[withdrawn by Command line]" in run("imports", "list", "trial").output
    assert "Restored sheet.csv." in run("imports", "restore", "trial", number).output
    assert list(grades.all()) == [(2,)]


def test_run_is_replaced_or_withdrawn_by_name(campaign, track):
    assert "--replace-runs" in run("add", "trial", "--runs", track.runs[0]).output
    replaced = run("add", "trial", "--runs", track.runs[0], "--replace-runs")

    assert "Replaces 1 run (r0)." in replaced.output
    run("imports", "withdraw", "trial", "--run", "r0", "--yes")
    assert [each.name for each in campaign.runs.all()] == ["r1", "r2", "r3"]
    assert "has no import 99999" in run("imports", "withdraw", "trial", 99999).output
