"""Report an import's progress."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

from judging.models import Import

Item = TypeVar("Item")

REPORT_SECONDS = 1.0


def with_progress(
    batch: Import, doing: str, items: Iterable[Item], total: int | None = None
) -> Iterator[Item]:
    """Show how far the import has come, on its page and on a terminal."""
    reported_at = -REPORT_SECONDS
    for done, item in enumerate(tqdm(items, doing, total, leave=False, unit="", disable=None)):
        if time.monotonic() - reported_at >= REPORT_SECONDS:
            count = f"{done:,} of {total:,}" if total else f"{done:,} so far"
            Import.objects.filter(pk=batch.pk).update(progress=f"{doing}: {count}")
            reported_at = time.monotonic()
        yield item
