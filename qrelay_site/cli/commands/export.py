from typing import TextIO

import click

from evaluation.exports.formats import EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.campaigns.lookup import find_campaign
from qrelay_site.cli.options import output_option
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("name")
@click.option("--format", "kind", type=click.Choice(EXPORTS), default="qrels", show_default=True)
@output_option
def export(name: str, kind: str, output: TextIO) -> None:
    """Write a file of campaign NAME, from its current judgments."""
    migrate_database()
    # Before the output is opened, so that an error does not empty an existing file.
    lines = EXPORTS[kind].write(CampaignData(find_campaign(name)))
    output.writelines(lines)
