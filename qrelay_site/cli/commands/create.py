from typing import Any

import click

from judging.accounts.owners import add_creator
from judging.campaigns.creation import create_campaign
from judging.campaigns.forms import DEFAULT_TARGET
from judging.imports.cleanup import erase_campaign
from judging.imports.immediate import erase_stopped_draft
from judging.kinds import KINDS
from judging.models import Campaign
from qrelay.strategies import DEFAULT_STRATEGY, STRATEGIES
from qrelay.wording import count_of
from qrelay_site.cli.importing import ImportOptions, import_files, import_options
from qrelay_site.cli.options import GreedyCommand, min_grade_option
from qrelay_site.operations.startup import migrate_database


@click.command(cls=GreedyCommand)
@click.argument("name")
@import_options(required=True)
@click.option(
    "-m",
    "--measure",
    help="What the picks, the headline and the verdict serve: AP, nDCG@k, P@k, RR, R@k, ERR@k, "
    "RBP, or a measure of the kind.  [default: AP, or the kind's first]",
)
@click.option("--strategy", type=click.Choice(STRATEGIES), help=f"[default: {DEFAULT_STRATEGY}]")
@click.option(
    "--budget",
    "targets",
    metavar="N[,N...]",
    help=f"Judgments per topic.  [default: {DEFAULT_TARGET}]",
)
@min_grade_option
@click.option("--grades", metavar="LABEL,LABEL...", help="From grade 0.  [default: four grades]")
@click.option("--depth", "pool_depth", type=int, help="The pool's depth.  [default: 100]")
@click.option("--kind", type=click.Choice(KINDS), help="[default: adhoc]")
@click.option("--seed", type=click.IntRange(0, 2**31 - 1), help="[default: random]")
def create(
    name: str,
    given: ImportOptions,
    grades: str | None,
    **design: Any,
) -> None:
    """Import topics, runs and documents, and open the campaign NAME."""
    migrate_database()
    erase_stopped_draft(name)
    campaign = create_campaign(name, grade_labels=grades and grades.split(","), **design)
    add_creator(campaign)
    try:
        import_files(campaign, given)
    finally:
        if Campaign.objects.filter(pk=campaign.pk, status=Campaign.Status.DRAFT).exists():
            erase_campaign(campaign)
    if given.is_dry_run:
        return
    topic_count, run_count = campaign.topics.count(), campaign.runs.count()
    click.echo(f"Opened {name}: {count_of(topic_count, 'topic')}, {count_of(run_count, 'run')}.")
