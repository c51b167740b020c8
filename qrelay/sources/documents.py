"""Read documents from a path, a data frame, records or `irds:NAME`."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from qrelay import formats
from qrelay.data.documents import Document
from qrelay.formats.documents.identifiers import Wanted
from qrelay.formats.documents.reader import Warn
from qrelay.formats.documents.records import read_record_documents
from qrelay.formats.io.mapping import FieldMapping
from qrelay.sources.datasets import is_dataset, is_path, read_dataset
from qrelay.sources.dictionaries import check_fields
from qrelay.sources.frames import iterate_records, list_sources, peek
from qrelay.sources.streams import open_in_memory

logger = logging.getLogger(__name__)


def read_documents(
    sources: Any,
    wanted: Collection[str] | None = None,
    fields: FieldMapping | None = None,
    warn: Warn = logger.warning,
) -> Iterator[Document]:
    """Yield the documents of one source or of several, or only those with wanted ids.

    `warn` is told of each part of a file that was skipped or repaired.
    """
    check_fields(fields)
    if wanted is not None:
        wanted = {wanted} if isinstance(wanted, str) else set(map(str, wanted))
    paths = []
    for source in list_sources(sources):
        if is_path(source):
            paths.append(Path(source))
        elif is_dataset(source):
            yield from _read_records(source, read_dataset(source, "docs", wanted), wanted, fields)
        else:
            records = iterate_records(source, "documents")
            yield from _read_records("documents", records, wanted, fields)
    yield from formats.read_documents(paths, wanted, fields, warn)


def _read_records(
    name: str,
    records: Iterable[Mapping[str, Any]],
    wanted: Collection[str] | None,
    fields: FieldMapping | None,
) -> Iterator[Document]:
    head, records = peek(records)
    if head:
        yield from read_record_documents(open_in_memory(name, records), Wanted(wanted), fields)
