"""Topics, their subtopics and their ids."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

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
    """Normalise a topic id, since some files write 7 as 007 or 7.0."""
    topic = topic.strip()
    number = _WHOLE_NUMBER.fullmatch(topic)
    return number[1].lstrip("0") or "0" if number else topic


def sort_topics(topics: Iterable[str]) -> list[str]:
    """Sort numeric ids by value, and then the others alphabetically."""
    return sorted(topics, key=lambda id_: (0, len(id_), id_) if id_.isdigit() else (1, 0, id_))
