"""Time whole processes from files to scores, against other tools, and check that they agree.

    python -m benchmarks.scoring [--peers PYTHON]

Uses the Robust 2003 runs under QRELAY_COLLECTIONS, or else an invented track of their size.
Peers that PYTHON cannot import are left out.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

from benchmarks.synthetic import write_track

PREAMBLE = "import json, sys\nqrels, *runs = sys.argv[1:]\nmaps = []\n"
PEERS = {
    "pytrec_eval": """
import pytrec_eval as p
evaluator = p.RelevanceEvaluator(p.parse_qrel(open(qrels)), {"map", "ndcg_cut.10", "P.10"})
for run in runs:
    topics = evaluator.evaluate(p.parse_run(open(run))).values()
    maps.append(sum(topic["map"] for topic in topics) / len(topics))
""",
    "ir_measures": """
import ir_measures as m
evaluator = m.evaluator([m.AP, m.nDCG @ 10, m.P @ 10], m.read_trec_qrels(qrels))
maps = [evaluator.calc_aggregate(m.read_trec_run(run))[m.AP] for run in runs]
""",
    "ranx": """
import ranx
judged = ranx.Qrels.from_file(qrels, kind="trec")
for run in runs:
    ranked = ranx.Run.from_file(run, kind="trec")
    maps.append(ranx.evaluate(judged, ranked, ["map", "ndcg@10", "precision@10"])["map"])
""",
}


class Timing(NamedTuple):
    wall: float
    processor: float
    maps: list[float]


def time_process(command: list[str | Path], scratch: Path) -> Timing:
    # Everyone gets compiled bytecode, as after an ordinary install.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    before, started = os.times(), time.perf_counter()
    output = subprocess.run(command, env=environment, capture_output=True, check=True).stdout
    wall, after = time.perf_counter() - started, os.times()
    answer = json.loads(output)
    maps = [by["AP"] for by in answer["runs"].values()] if isinstance(answer, dict) else answer
    return Timing(wall, sum(after[2:4]) - sum(before[2:4]), maps)


def time_commands(
    commands: dict[str, list[str | Path]], repeats: int, scratch: Path
) -> dict[str, Timing]:
    """Return median times after a warm-up round. Commands alternate, so noise affects all."""
    rounds = [
        {name: time_process(command, scratch) for name, command in commands.items()}
        for _ in range(repeats + 1)
    ][1:]
    return {
        name: Timing(
            median(timings[name].wall for timings in rounds),
            median(timings[name].processor for timings in rounds),
            rounds[0][name].maps,
        )
        for name in commands
    }


def our_command(qrels: Path, runs: list[Path]) -> list[str | Path]:
    program = Path(sys.executable).with_name("qrelay")
    return [program, "evaluate", qrels, *runs, "-m", "AP", "-m", "nDCG@10", "-m", "P@10", "--json"]


def lay_out_track(scratch: Path) -> tuple[str, Path, list[Path]]:
    folder = Path(os.environ.get("QRELAY_COLLECTIONS", scratch), "robust03")
    if not folder.is_dir():
        track = write_track(scratch / "track", topics=100, runs=15, depth=1000)
        return "An invented track", track.qrels, track.runs
    runs = {scratch / packed.stem: packed for packed in sorted(folder.glob("runs/*.gz"))}
    for run, packed in runs.items():
        run.write_bytes(gzip.decompress(packed.read_bytes()))
    return "Robust 2003", folder / "qrels.txt", list(runs)


def print_peers(python: str, repeats: int, scratch: Path) -> None:
    title, qrels, runs = lay_out_track(scratch)
    commands = {"qrelay": our_command(qrels, runs)}
    for name, program in PEERS.items():
        probe = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec({name!r}))"
        if subprocess.run([python, "-c", probe]).returncode == 0:
            commands[name] = [
                python,
                "-c",
                f"{PREAMBLE}{program}print(json.dumps(maps))",
                qrels,
                *runs,
            ]
    slow = {"ranx": commands.pop("ranx")} if "ranx" in commands else {}
    timings = time_commands(commands, repeats, scratch) | time_commands(slow, 1, scratch)
    ours = timings["qrelay"]
    lines = sum(run.read_bytes().count(b"\n") for run in runs)
    print(f"{title}: {len(runs)} runs, {lines:,} lines; AP, nDCG@10 and P@10.\n")
    print("| tool | seconds | processor seconds | times qrelay's | largest gap in MAP |")
    print("|---|--:|--:|--:|--:|")
    for name, (wall, processor, maps) in timings.items():
        gap = max(abs(theirs - mine) for theirs, mine in zip(maps, ours.maps, strict=True))
        print(f"| {name} | {wall:.2f} | {processor:.2f} | {wall / ours.wall:.1f} | {gap:.5f} |")


def print_growth(repeats: int, scratch: Path) -> None:
    print("\n| one invented run, lines | seconds | processor seconds |\n|--:|--:|--:|")
    for topics in (50, 5_000, 50_000):
        track = write_track(scratch / "growth", topics=topics, runs=1, depth=100)
        commands = {"qrelay": our_command(track.qrels, track.runs)}
        wall, processor, _ = time_commands(commands, min(repeats, 3), scratch)["qrelay"]
        print(f"| {topics * 100:,} | {wall:.2f} | {processor:.2f} |")


@click.command(help=__doc__)
@click.option("--peers", default=sys.executable, metavar="PYTHON", help="Where the peers are.")
@click.option("--repeats", default=5, show_default=True, type=click.IntRange(min=1))
def main(peers: str, repeats: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_peers(peers, repeats, Path(scratch))
        print_growth(repeats, Path(scratch))


if __name__ == "__main__":
    main()
