from pathlib import Path

import click

from judging.models import Campaign, Judgment
from qrelay.wording import count_of
from qrelay_site.operations.backup.restoring import restore_backup


@click.command()
@click.argument("archive", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--keep-links/--revoke-links",
    default=None,
    help="Keep the links and tokens that are not known to be revoked, or revoke all. By default "
    "they are kept only if the old data folder records what was revoked after the backup.",
)
def restore(archive: Path, keep_links: bool | None) -> None:
    """Fill a site that has no campaigns from ARCHIVE, on SQLite or PostgreSQL."""
    note = restore_backup(archive, keep_links)
    campaigns = count_of(Campaign.objects.count(), "campaign")
    click.echo(f"Restored {campaigns} and {count_of(Judgment.objects.count(), 'judgment')}.")
    if note:
        click.echo(note, err=True)
