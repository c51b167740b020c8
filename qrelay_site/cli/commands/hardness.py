import json
from pathlib import Path

import click
from tqdm import tqdm

from qrelay.analysis.hardness import hardness_of_runs
from qrelay.formats import read_runs
from qrelay.formats.io.mapping import FieldMapping
from qrelay_site.cli.options import json_option, run_fields_option
from qrelay_site.cli.sources import RUNS_FILE


@click.command()
@click.argument("runs", nargs=-1, required=True, type=RUNS_FILE)
@run_fields_option
@json_option
def hardness(runs: tuple[Path, ...], run_fields: FieldMapping | None, as_json: bool) -> None:
    """Predict each topic's hardness from the Jensen-Shannon divergence among RUNS.

    RUNS are files, folders or archives. No judgments are needed. The hardest topic is first.
    """
    progress = tqdm(read_runs(runs, run_fields), unit=" runs", leave=False, disable=None)
    topics = hardness_of_runs(progress)
    if as_json:
        click.echo(json.dumps({"topics": topics}, indent=2))
    else:
        hardest = sorted(topics, key=lambda topic: -topics[topic])
        click.echo("\n".join(f"{topic}\t{topics[topic]:.4f}" for topic in hardest))
