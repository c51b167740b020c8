"""Set up Django and migrate its database, for any process that needs the site."""

import os
from importlib import import_module

import django
from django.conf import settings
from django.db import DatabaseError
from filelock import FileLock

from qrelay.errors import InputError


def load_site() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qrelay_site.settings")
    # Celery would load every page, only to run Django's checks.
    os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
    django.setup()
    import_module("qrelay_site.celery")


def migrate_database() -> None:
    try:
        with FileLock(settings.DATA_FOLDER / "migrate.lock"):
            import_module("qrelay_site.operations.backup.upgrading").migrate_after_backup()
    except DatabaseError as error:
        raise InputError(
            f"The database cannot be used: {error}. Check QRELAY_DATA and DATABASE_URL."
        ) from error
