"""Read topics from a path, a data frame, records or `irds:NAME`."""

from pathlib import Path
from typing import Any

from qrelay import formats
from qrelay.data.topics import Topic
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.topics.reader import parse_topics
from qrelay.sources.datasets import is_dataset, is_path, read_dataset
from qrelay.sources.dictionaries import check_fields
from qrelay.sources.frames import iterate_records
from qrelay.sources.streams import open_in_memory


def read_topics(source: Any, fields: FieldMapping | None = None) -> list[Topic]:
    """Read topics, in order."""
    check_fields(fields)
    if is_path(source):
        return formats.read_topics(Path(source), fields)
    if is_dataset(source):
        return parse_topics(open_in_memory(source, read_dataset(source, "queries")), fields)
    return parse_topics(open_in_memory("topics", iterate_records(source, "topics")), fields)
