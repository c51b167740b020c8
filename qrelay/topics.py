"""What is searched for."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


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
    """Topic files pad numbers with zeros that qrels and runs leave out, and the reverse."""
    topic = topic.strip()
    return topic.lstrip("0") or "0" if topic.isascii() and topic.isdigit() else topic


def sort_topics(topics: Iterable[str]) -> list[str]:
    """Numbers in their order, then other ids."""
    return sorted(topics, key=lambda id_: (0, len(id_), id_) if id_.isdigit() else (1, 0, id_))
