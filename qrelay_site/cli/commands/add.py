from pathlib import Path

import click

from judging.campaigns.lookup import find_campaign
from qrelay_site.cli.importing import file_options, import_files
from qrelay_site.cli.options import GreedyCommand
from qrelay_site.operations.startup import migrate_database


@click.command(cls=GreedyCommand)
@click.argument("name")
@file_options(required=False)
def add(name: str, files: dict[str, list[Path]]) -> None:
    """Add late runs, documents, qrels, machine labels or gold to the campaign NAME."""
    if not any(files.values()):
        raise click.UsageError("Give at least one file.")
    migrate_database()
    import_files(find_campaign(name), files)
    click.echo(f"Added to {name}.")
