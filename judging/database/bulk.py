"""Write many rows without locking assessors out of the database."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

Item = TypeVar("Item")

BATCH_ROWS = 1000
BATCH_BYTES = 4_000_000

paused_until = ContextVar("paused_until", default=0.0)


def in_batches(
    items: Iterable[Item],
    size_of: Callable[[Item], int] = lambda item: 0,
    rows: int = BATCH_ROWS,
    most_bytes: int = BATCH_BYTES,
) -> Iterator[list[Item]]:
    """Group items into lists of at most `rows` items and about `most_bytes` bytes."""
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) >= rows or size >= most_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def short_write() -> Iterator[None]:
    """Open a transaction, after a pause as long as the last one took.

    SQLite's write lock is not fair, so without the pause other writers would starve.
    """
    if connection.vendor == "sqlite":
        time.sleep(max(0, paused_until.get() - time.monotonic()))
    with transaction.atomic():
        started = time.monotonic()
        yield
    ended = time.monotonic()
    paused_until.set(ended + (ended - started))


def insert_new_rows(model: type[Model], columns: Sequence[str], rows: Sequence[Any]) -> None:
    """Insert rows and skip conflicts, like `bulk_create` but with no model object per row."""
    names = ", ".join(map(connection.ops.quote_name, columns))
    marks = ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({marks}) ON CONFLICT DO NOTHING",
            rows,
        )


@transaction.atomic
def update_rows(model: type[Model], names: Sequence[str], rows: Sequence[Model]) -> None:
    """Save these fields of each row, like `bulk_update` but many times faster."""
    fields = [field for field in model._meta.concrete_fields if field.name in names]
    settings = ", ".join(f"{connection.ops.quote_name(str(field.column))} = %s" for field in fields)
    values = [
        [
            *(each.get_db_prep_save(each.value_from_object(row), connection) for each in fields),
            row.pk,
        ]
        for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {settings} WHERE id = %s", values)


def delete_in_batches(rows: QuerySet[Any], per_batch: int = BATCH_ROWS) -> None:
    while keys := list(rows.values_list("pk", flat=True)[:per_batch]):
        with short_write():
            rows.model._base_manager.filter(pk__in=keys).delete()
