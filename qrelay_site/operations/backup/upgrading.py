"""Migrate the database, after backing it up."""

import logging

from django.core.management import call_command

from qrelay_site.operations.backup.saving import backup_path, save_backup
from qrelay_site.operations.backup.schema import Migrations, has_campaigns

logger = logging.getLogger(__name__)


def migrate_after_backup() -> None:
    if prepare_upgrade():
        call_command("migrate", verbosity=0)


def prepare_upgrade() -> bool:
    """Back up the database if it needs migrating, and say whether it does."""
    migrations = Migrations()
    migrations.require_known(migrations.applied, "The database")
    if migrations.pending and has_campaigns():
        path = backup_path(purpose="before-migration")
        logger.warning("Backing up to %s before upgrading the database", path)
        save_backup(path)
    return bool(migrations.pending)
