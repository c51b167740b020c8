from typing import TextIO

import click

from evaluation.exports.formats import DEFAULT_EXPORT, EXPORTS
from evaluation.scores.campaign_data import CampaignData
from judging.campaigns.lookup import find_campaign
from qrelay_site.cli.options import output_option
from qrelay_site.operations.startup import migrate_database


@click.command()
@click.argument("name")
@click.option(
    "--format", "kind", type=click.Choice(EXPORTS), default=DEFAULT_EXPORT, show_default=True
)
@output_option
def export(name: str, kind: str, output: TextIO) -> None:
    """Write a file of campaign NAME, from its current judgments.

    Completed qrels add a marked, inferred grade for each unjudged document in the pool, so that
    trec_eval and similar tools score the runs as the model does. `--format qrels` writes people's
    judgments only.
    """
    migrate_database()
    # Before the output is opened, so that an error does not empty an existing file.
    lines = EXPORTS[kind].write(CampaignData(find_campaign(name)))
    output.writelines(lines)
