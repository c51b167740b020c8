"""Read runs and qrels that are saved as nested JSON objects."""

import json
import math
from typing import Any

from qrelay.data.qrels import ByPair
from qrelay.data.topics import canonical_topic
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.json_records import Record, parse_json
from qrelay.formats.io.text import clean_text, decode, read_chunks
from qrelay.wording import shorten

_SHAPE = 'The JSON must look like {"topic": {"document": number}}.'


def read_json_table(file: InputFile, what: str) -> ByPair[float]:
    """Read `{topic: {document: number}}`. `what` names the number in error messages."""

    def reject_duplicate_keys(pairs: list[tuple[str, Any]]) -> Record:
        record: Record = {}
        for key, value in pairs:
            if key in record:
                raise file.error(f"{shorten(key)!r} is a key twice in one object. Keep one.")
            record[key] = value
        return record

    text = decode(b"".join(read_chunks(file, limits.JSON_BYTES)))
    content = parse_json(file, text, 1, json.JSONDecoder(object_pairs_hook=reject_duplicate_keys))
    if not isinstance(content, dict) or not all(isinstance(v, dict) for v in content.values()):
        raise file.error(_SHAPE)
    table: ByPair[float] = {}
    seen = set()
    for raw_topic, values in content.items():
        topic = clean_text(raw_topic).strip()
        if canonical_topic(topic) in seen:
            raise file.error(f"topic {shorten(topic)} is there twice. Merge the two.")
        seen.add(canonical_topic(topic))
        table[topic] = {id_: _parse_entry(file, topic, id_, v, what) for id_, v in values.items()}
    if not any(table.values()):
        raise file.error(f"has no documents. {_SHAPE}")
    return {topic: values for topic, values in table.items() if values}


def _parse_entry(file: InputFile, topic: str, document: str, value: Any, what: str) -> float:
    if " " in document or not document.isprintable() or not document:
        raise file.error(
            f"topic {shorten(topic)} has the document {shorten(document)!r}, "
            "but an id must be one word with no spaces."
        )
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise file.error(
            f"the {what} of {shorten(document)} in topic {shorten(topic)} is "
            f"{shorten(repr(value))}, which is not a finite number."
        )
    return number
