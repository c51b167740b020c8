"""Topics, their subtopics and their ids."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from qrelay.wording import count_of, name_some

T = TypeVar("T")
_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")


class Subtopic(NamedTuple):
    """One intent or facet of a diversity topic."""

    id: str
    text: str


@dataclass(frozen=True)
class Topic:
    """An information need, as it was read from a file."""

    id: str
    query: str
    description: str = ""
    narrative: str = ""
    categories: dict[str, str] = field(default_factory=dict)
    subtopics: tuple[Subtopic, ...] = ()
    # The second query of a session.
    reformulation: str = ""


def canonical_topic(topic: str) -> str:
    """Normalise a topic id for comparison, since some files write 7 as 007 or 7.0."""
    topic = topic.strip()
    number = _WHOLE_NUMBER.fullmatch(topic)
    return number[1].lstrip("0") or "0" if number else topic


def match_topics(found: Iterable[str], known: Collection[str]) -> dict[str, str]:
    """Map each id of `found` that is spelt another way in `known` to that spelling.

    007 matches 7, and `ash oars` matches `ash_oars`, as it must be written in a TREC run.
    Ids that match exactly, or that could match in two ways, are left out.
    """
    found_ids, known_ids = set(found), set(known)
    if not (unmatched := found_ids - known_ids):
        return {}
    ours, theirs = _index_unambiguous(unmatched), _index_unambiguous(known_ids - found_ids)
    return {ours[key]: theirs[key] for key in sort_topics(ours) if key in theirs}


def respell_topics(by_topic: Mapping[str, T], known: Collection[str]) -> dict[str, T]:
    """Key the values by the spelling that their topics have in `known`."""
    spellings = match_topics(by_topic, known)
    return {spellings.get(topic, topic): value for topic, value in by_topic.items()}


def describe_spellings(spellings: Mapping[str, str]) -> list[str]:
    """Warn of the ids that `match_topics` matched, if there are any."""
    if not spellings:
        return []
    examples = name_some([f"{own} as {other}" for own, other in spellings.items()])
    return [
        f"Matched despite their spelling: {count_of(len(spellings), 'topic')} ({examples}). "
        "trec_eval would not match them."
    ]


def _index_unambiguous(topics: Iterable[str]) -> dict[str, str]:
    keys = {t: "_".join(canonical_topic(unicodedata.normalize("NFC", t)).split()) for t in topics}
    counts = Counter(keys.values())
    return {key: topic for topic, key in keys.items() if counts[key] == 1}


def sort_topics(topics: Iterable[str]) -> list[str]:
    """Sort numeric ids by value, and then the others alphabetically."""

    def order(topic: str) -> tuple[int, int, str, str]:
        number = canonical_topic(topic)
        return (0, len(number), number, topic) if number.isdigit() else (1, 0, topic, topic)

    return sorted(topics, key=order)
