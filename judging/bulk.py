"""Writing many rows without keeping assessors from the database."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

Item = TypeVar("Item")

BATCH_ROWS = 1000
BATCH_BYTES = 4_000_000


def in_batches(
    items: Iterable[Item], size_of: Callable[[Item], int] = lambda item: 0, rows: int = BATCH_ROWS
) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) >= rows or size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@contextmanager
def short_write() -> Iterator[None]:
    """A transaction, then a pause as long: SQLite's one write lock has no queue."""
    with transaction.atomic():
        started = time.monotonic()
        yield
    if connection.vendor == "sqlite":
        time.sleep(time.monotonic() - started)


def delete_in_batches(rows: QuerySet[Any], per_batch: int = BATCH_ROWS) -> None:
    while keys := list(rows.values_list("pk", flat=True)[:per_batch]):
        with short_write():
            rows.model.objects.filter(pk__in=keys).delete()
