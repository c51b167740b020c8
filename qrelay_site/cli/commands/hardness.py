import json
from pathlib import Path

import click
from tqdm import tqdm

from qrelay.analysis.hardness import hardness_of_runs
from qrelay.formats import read_runs
from qrelay_site.cli.options import EXISTING_PATH, json_option


@click.command()
@click.argument("runs", nargs=-1, required=True, type=EXISTING_PATH)
@json_option
def hardness(runs: tuple[Path, ...], as_json: bool) -> None:
    """Predict each topic's hardness from the Jensen-Shannon divergence among RUNS.

    RUNS are files, folders or archives. No judgments are needed. The hardest topic is first.
    """
    topics = hardness_of_runs(tqdm(read_runs(runs), unit=" runs", leave=False, disable=None))
    if as_json:
        click.echo(json.dumps({"topics": topics}, indent=2))
    else:
        hardest = sorted(topics, key=lambda topic: -topics[topic])
        click.echo("\n".join(f"{topic}\t{topics[topic]:.4f}" for topic in hardest))
