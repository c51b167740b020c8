from pathlib import Path

import click

from judging.models import Campaign, Judgment
from qrelay.wording import count_of
from qrelay_site.operations.backup.restoring import restore_backup


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(archive: Path) -> None:
    """Fill a site that has no campaigns from ARCHIVE, on SQLite or PostgreSQL."""
    restore_backup(archive)
    campaigns = count_of(Campaign.objects.count(), "campaign")
    click.echo(f"Restored {campaigns} and {count_of(Judgment.objects.count(), 'judgment')}.")
