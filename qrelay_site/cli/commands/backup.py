from pathlib import Path

import click

from qrelay.errors import InputError
from qrelay_site.operations.backup.saving import backup_path, save_backup
from qrelay_site.operations.backup.schema import has_campaigns


@click.command()
@click.argument("path", required=False, type=click.Path(path_type=Path))
def backup(path: Path | None) -> None:
    """Write everything to the new file PATH, while people go on judging.

    In a folder the archive is named by the time. With no PATH it goes to `backups` in the data
    folder. Its path is printed.
    """
    if not has_campaigns():
        raise InputError("This site has no campaign to save. Check QRELAY_DATA and DATABASE_URL.")
    if path is None or path.is_dir():
        path = backup_path(path)
    save_backup(path)
    click.echo(path)
