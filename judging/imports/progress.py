"""Report an import's progress, and stop one that is no longer wanted."""

import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

from judging.models import Import

Item = TypeVar("Item")

REPORT_SECONDS = 1.0


class ImportChangedError(Exception):
    """The import was cancelled, or its files were changed, while it was being worked on."""


def update_import(batch: Import, **fields: Any) -> None:
    """Save these fields, or raise `ImportChangedError` if somebody has changed the import."""
    if not batch.unchanged().update(**fields):
        raise ImportChangedError
    for name, value in fields.items():
        setattr(batch, name, value)


def with_progress(
    batch: Import, doing: str, items: Iterable[Item], total: int | None = None
) -> Iterator[Item]:
    """Show how far the import has come, on its page and on a terminal."""
    reported_at = -REPORT_SECONDS
    for done, item in enumerate(tqdm(items, doing, total, leave=False, unit="", disable=None)):
        if time.monotonic() - reported_at >= REPORT_SECONDS:
            count = f"{done:,} of {total:,}" if total else f"{done:,} so far"
            update_import(batch, progress=f"{doing}: {count}")
            reported_at = time.monotonic()
        yield item
