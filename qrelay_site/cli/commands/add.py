import click

from judging.campaigns.lookup import find_campaign
from qrelay_site.cli.importing import ImportOptions, import_files, import_options
from qrelay_site.cli.options import GreedyCommand
from qrelay_site.operations.startup import migrate_database


@click.command(cls=GreedyCommand)
@click.argument("name")
@import_options(required=False)
@click.option("--replace-runs", is_flag=True, help="Replace the runs that have the same names.")
def add(name: str, given: ImportOptions, replace_runs: bool) -> None:
    """Add late runs, topics, documents, qrels, machine labels or gold to the campaign NAME."""
    if not any(given.files.values()):
        raise click.UsageError("Give at least one file.")
    migrate_database()
    batch = import_files(find_campaign(name), given, replace_runs=replace_runs)
    if not given.is_dry_run:
        click.echo(f"Added to {name}. This is {batch}, which `qrelay imports withdraw` undoes.")
