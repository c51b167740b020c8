"""What is searched for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

_WHOLE_NUMBER = re.compile(r"([0-9]+)(?:[.,]0+)?")


class Subtopic(NamedTuple):
    id: str
    text: str


@dataclass(frozen=True)
class Topic:
    id: str
    query: str
    description: str = ""
    narrative: str = ""
    categories: dict[str, str] = field(default_factory=dict)
    subtopics: tuple[Subtopic, ...] = ()
    # The second query of a session.
    reformulation: str = ""


def canonical_topic(topic: str) -> str:
    """Some files pad a number with zeros, and a spreadsheet may write 7 as 7.0."""
    topic = topic.strip()
    number = _WHOLE_NUMBER.fullmatch(topic)
    return number[1].lstrip("0") or "0" if number else topic


def sort_topics(topics: Iterable[str]) -> list[str]:
    """Numbers in their order, then other ids."""
    return sorted(topics, key=lambda id_: (0, len(id_), id_) if id_.isdigit() else (1, 0, id_))
