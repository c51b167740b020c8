from pathlib import Path
from typing import TextIO

import click
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from qrelay.distributions import BY_RANK, MODELS, calibrate_run
from qrelay.formats import read_run
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.writers import run_lines
from qrelay_site.cli.judgments import read_judgments
from qrelay_site.cli.options import (
    min_grade_option,
    output_option,
    qrels_fields_option,
    run_fields_option,
)
from qrelay_site.cli.sources import QRELS_FILE, RUNS_FILE


@click.command()
@click.argument("run", type=RUNS_FILE)
@click.option("--qrels", type=QRELS_FILE, help="Judgments to fit to. They may be incomplete.")
@min_grade_option
@click.option(
    "--model",
    type=click.Choice([BY_RANK, *MODELS]),
    default=BY_RANK,
    show_default=True,
    help="The default needs only the order of the scores, and is the best calibrated.",
)
@run_fields_option
@qrels_fields_option
@output_option
def calibrate(
    run: Path,
    qrels: Path | None,
    min_grade: int,
    model: str,
    run_fields: FieldMapping | None,
    qrels_fields: FieldMapping | None,
    output: TextIO,
) -> None:
    """Rewrite the scores of RUN as probabilities of relevance, keeping its order.

    Probabilities are comparable across topics and runs: average them to fuse runs, or cut a
    ranking at a threshold.
    """
    original = read_run(run, run_fields)
    grades = read_judgments(qrels, qrels_fields).ad_hoc("highest").grades if qrels else {}
    progress = tqdm(total=len(original.topics), unit="topic", disable=None, leave=False)
    with progress, threadpool_limits(1):
        calibrated = calibrate_run(
            original, grades, min_grade=min_grade, model=model, on_topic=progress.update
        )
    output.writelines(run_lines(calibrated))
    for note in calibrated.notes:
        click.echo(note, err=True)
    if not qrels:
        click.echo(
            "With no --qrels, the probabilities assume 30 relevant documents per topic.", err=True
        )
