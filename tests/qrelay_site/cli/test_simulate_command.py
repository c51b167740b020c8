import json

import pytest
from click.testing import CliRunner

from qrelay_site.cli import main
from tests.support.sampling import invent_track

TRACK = invent_track(4)


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (tmp_path / "qrels").open("w") as qrels:
        for topic in TRACK.topics:
            for document, grade in zip(topic.pool.documents, topic.grades, strict=True):
                print(topic.topic, 0, document, grade, file=qrels)
    for row, name in enumerate(TRACK.run_names):
        with (tmp_path / name).open("w") as run:
            for topic in TRACK.topics:
                for document, rank in zip(
                    topic.pool.documents, topic.pool.ranks[row].tolist(), strict=True
                ):
                    if rank:
                        print(topic.topic, "Q0", document, rank, -rank, name, file=run)

    def invoke(options, runs=TRACK.run_names):
        return CliRunner().invoke(main, ["simulate", "qrels", *runs, *options.split()])

    return invoke


def results_of(done):
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)["results"]


def test_json_has_a_result_for_each_strategy_and_budget(simulate):
    results = results_of(simulate("--strategy statap,depth --budget 4,8 --trace --json"))

    assert [(r["strategy"], r["budget"], len(r["judged"])) for r in results] == [
        ("statap", 4, 16),
        ("statap", 8, 32),
        ("depth", 4, 16),
        ("depth", 8, 32),
    ]
    assert list(results[0]["runs"]) == TRACK.run_names
    for run in results[0]["runs"].values():
        assert run["low"] <= run["estimate"] <= run["high"]


def test_table_and_plot(simulate, tmp_path):
    done = simulate("--strategy statap --budget 8,100 -m P@10 --plot figure.png")

    assert done.stdout.splitlines()[-1].split()[4:] == [
        "1.000",
        "1.000",
        "0.0000",
        "+0.0000",
        "100%",
        "±0.0000",
    ]
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")


def test_topic_that_no_run_answers_counts_as_0(simulate, tmp_path):
    (before,) = results_of(simulate("--strategy depth --budget 100 --json"))
    with (tmp_path / "qrels").open("a") as qrels:
        print("99 0 unretrieved 1", file=qrels)

    (after,) = results_of(simulate("--strategy depth --budget 100 --json"))

    assert after["runs"]["run0"]["estimate"] == pytest.approx(
        before["runs"]["run0"]["truth"] * 4 / 5
    )


@pytest.mark.parametrize("strategy", ["statap", "mtc", "adaptive"])
def test_held_out_run_is_scored_but_changes_no_pick(simulate, strategy):
    options = f"--strategy {strategy} --budget 8 --trace --json"
    (without,) = results_of(simulate(options, runs=TRACK.run_names[1:]))
    (pooled,) = results_of(simulate(options))

    (held,) = results_of(simulate(f"{options} --hold-out run0"))

    run = held["runs"]["run0"]
    assert held["judged"] == without["judged"]
    assert run["truth"] == pytest.approx(pooled["runs"]["run0"]["truth"])
    assert held["held_out"]["bias"] == pytest.approx(run["estimate"] - run["truth"])


def test_machine_labels_reach_the_estimator(simulate):
    (plain,) = results_of(simulate("--strategy depth --budget 8 --json"))

    (helped,) = results_of(simulate("--strategy depth --budget 8 --json --machine-labels qrels"))

    assert helped["rmse"] < plain["rmse"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--budget 0", "0 is not in the range"),
        ("--budget 8 --strategy best", "'best' is not one of"),
        ("--budget 8 -m Bpref", "Compute it with qrelay evaluate"),
        ("--budget 8 --hold-out nobody", "There is no run nobody"),
        ("--budget 8 --hold-out run0,run1,run2,run3,run4", "Every run is held out"),
        ("--budget 8 --strategy mtc --estimator statap", "statAP needs a sample"),
        ("--budget 8 --plot figure.doc", ".png, .svg, .pdf"),
        ("--budget 8 --plot nowhere/figure.png", "no folder nowhere"),
    ],
)
def test_bad_options_are_refused_with_their_cause(simulate, options, message):
    done = simulate(options)

    assert done.exit_code != 0
    assert message in done.stderr
