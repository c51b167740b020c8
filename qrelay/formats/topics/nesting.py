"""Take apart nested topics: lists of them, a conversation's turns, translations and subtopics."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from qrelay.data.topics import Subtopic
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.paths import flatten, join_text, select
from qrelay.formats.topics.roles import SCHEMA
from qrelay.wording import shorten

Numbered = tuple[int, dict[str, Any]]
_TURN_ROLES = {"id": f"turnid {SCHEMA.roles['id']}", "query": SCHEMA.roles["query"]}
_LIST_KEYS = ("topics", "topic", "queries", "questions", "data")
_LANGUAGE_KEYS = {"lang", "language", "@lang", "@language", "@xml:lang"}
# Limits on what every turn repeats.
_EARLIER_TURNS = 20
_CONTEXT_FIELDS = 40
_CONTEXT_LENGTH = 2000


def unwrap_topics(objects: Iterable[Numbered]) -> Iterator[Numbered]:
    """Replace an object that has a list of topics, beside its own title or id, by those topics."""
    for line, record in objects:
        if record.keys().isdisjoint(_LIST_KEYS):
            yield line, record
            continue
        lists = (record[key] for key in _LIST_KEYS if isinstance(record.get(key), list))
        topics = next((items for items in lists if items and all(map(_is_topic, items))), [record])
        yield from ((line, topic) for topic in topics)


def _is_topic(item: Any) -> bool:
    return isinstance(item, dict) and find_roles(item, SCHEMA.roles).keys() >= {"id", "query"}


def split_conversations(objects: Iterable[Numbered]) -> Iterator[Numbered]:
    """Make a topic of each turn of a conversation, with an id such as TREC CAsT's `81_2`."""
    for line, record in objects:
        key = "turn" if "turn" in record else "turns"
        turns = select(record, key) if key in record else []
        if not turns or not all(isinstance(turn, dict) for turn in turns):
            yield line, record
            continue
        shared = {name: value for name, value in record.items() if name != key}
        conversation = _pop_role(shared, "id")
        texts = islice(flatten(shared).items(), _CONTEXT_FIELDS)
        context = {shorten(path): shorten(text, _CONTEXT_LENGTH) for path, text in texts}
        earlier: list[str] = []
        for position, turn in enumerate(map(dict, turns), 1):
            number = _pop_role(turn, "id") or str(position)
            id_ = number if "_" in number or not conversation else f"{conversation}_{number}"
            history = " / ".join(earlier[-_EARLIER_TURNS:])
            yield line, {"id": id_, **turn, "conversation": context, "earlier_turns": history}
            earlier.append(_pop_role(turn, "query"))


def _pop_role(record: dict[str, Any], role: str) -> str:
    index = find_roles(record, _TURN_ROLES).get(role)
    return "" if index is None else join_text([record.pop(list(record)[index])])


def drop_translations(record: dict[str, Any]) -> dict[str, Any]:
    """Keep the original, or else the first, of each list of versions in several languages."""
    return {name: _choose_version(value) for name, value in record.items()}


def _choose_version(value: Any) -> Any:
    if not isinstance(value, list) or not value or not all(map(_states_language, value)):
        return value
    languages = {str(item.get(key)) for item in value for key in _LANGUAGE_KEYS & item.keys()}
    if len(languages) == 1:
        return value
    return next((item for item in value if item.get("source") == "original"), value[0])


def _states_language(item: Any) -> bool:
    return isinstance(item, dict) and not _LANGUAGE_KEYS.isdisjoint(item)


def read_subtopics(record: dict[str, Any]) -> Iterator[Subtopic]:
    if "subtopic" not in record and "subtopics" not in record:
        return
    paths = ("subtopics.subtopic", "subtopics", "subtopic")
    items = next(filter(None, (select(record, path) for path in paths)), [])
    for position, item in enumerate(filter(None, items), 1):
        fields = dict(item) if isinstance(item, dict) else {"text": item}
        id_ = _pop_role(fields, "id") or str(position)
        texts = [value for name, value in fields.items() if not name.startswith("@")]
        yield Subtopic(id_, _pop_role(fields, "query") or join_text(texts))
