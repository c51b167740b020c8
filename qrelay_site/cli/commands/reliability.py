import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from qrelay.analysis.reliability import (
    STABILITY_GOAL,
    Reliability,
    assess_reliability,
    drop_weakest_runs,
)
from qrelay.formats.tables.score_matrix import read_score_matrix
from qrelay_site.cli.options import EXISTING_PATH, json_option

FRACTION = click.FloatRange(0, 1, min_open=True, max_open=True)


@click.command()
@click.argument("scores", type=EXISTING_PATH)
@click.option("--topics", type=click.IntRange(min=1), help="Predict for this number of topics.")
@click.option(
    "--goal", type=FRACTION, default=STABILITY_GOAL, show_default=True, help="Stability to reach."
)
@click.option(
    "--confidence", type=FRACTION, default=0.95, show_default=True, help="Confidence level."
)
@click.option(
    "--drop-weakest",
    type=click.FloatRange(0, 1, max_open=True),
    default=0,
    help="Drop this fraction of the runs, such as 0.25: weak runs inflate the stability.",
)
@json_option
def reliability(scores: Path, drop_weakest: float, as_json: bool, **options: Any) -> None:
    """Estimate the stability of the ranking and of the scores, by generalizability theory.

    SCORES is a table with topics in rows and runs in columns.
    """
    matrix = read_score_matrix(scores)
    report = assess_reliability(drop_weakest_runs(matrix.scores, drop_weakest), **options)
    for note in matrix.notes:
        click.echo(note, err=True)
    if as_json:
        click.echo(json.dumps(_build_json(report), indent=2))
    else:
        click.echo("\n".join(_format_lines(report, options["goal"], options["confidence"])))


def _build_json(report: Reliability) -> dict[str, Any]:
    fields: dict[str, Any] = {"topics": report.topics, "runs": report.runs}
    for name, stability in (("ranking", report.ranking), ("score", report.scores)):
        fields[f"{name}_stability"] = stability.value
        fields[f"{name}_stability_interval"] = [stability.low, stability.high]
        fields[f"{name}_topics_needed"] = stability.topics_needed
    return fields | {"variance": report.components._asdict()}


def _format_lines(report: Reliability, goal: float, confidence: float) -> Iterator[str]:
    yield f"{report.topics:,} topics, {report.runs:,} runs\n"
    interval = f"{100 * confidence:g}% interval"
    yield f"Stability of     value  {interval:>14}  topics for {goal:g}"
    for name, (value, low, high, needed) in (
        ("ranking", report.ranking),
        ("scores", report.scores),
    ):
        enough = f"{needed:,}" if needed else "unreachable"
        yield f"{name:<12}  {value:8.3f}  {low:.3f} to {high:.3f}  {enough}"
    yield "\nVariance from    value  share"
    for name, variance in report.components._asdict().items():
        yield f"{name:<12}  {variance:8.5f}  {getattr(report.components.shares, name):5.0%}"
