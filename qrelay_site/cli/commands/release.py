from pathlib import Path

import click

from evaluation.exports.releases import freeze, read_bundle
from judging.accounts.members import COMMAND_LINE
from judging.campaigns.lookup import find_campaign
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("name")
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    default=".",
    help="The zip file to write, or a folder for it. The current folder by default.",
)
def release(name: str, output: Path) -> None:
    """Freeze the campaign NAME into its next numbered bundle, and print the checksum.

    If nothing has changed since the latest release, that one is written again.
    """
    migrate_database()
    campaign = find_campaign(name)
    earlier = campaign.releases.frozen().last()
    frozen = freeze(campaign)
    if frozen != earlier:
        campaign.audit_entries.create(who=COMMAND_LINE, what=f"Froze release {frozen.number}")
    path = output / frozen.file if output.is_dir() else output
    with path.open("wb") as file:
        file.writelines(read_bundle(frozen))
    click.echo(f"{frozen} of {name}{', unchanged' if frozen == earlier else ''}:", err=True)
    click.echo(f"{frozen.sha256}  {path}")
