"""Decide what each field of a topic is: id, query, text for assessors, or category."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from statistics import median_high

from qrelay.formats.io.fields import TOPIC, find_roles
from qrelay.formats.io.mapping import Schema
from qrelay.formats.io.record import Record

_TEXT = "text question content contents"
QUERY = (
    f"query querytext query1 firstquery title topictitle {_TEXT} keywords rawutterance utterance "
    "searchterm searchquery summary"
)
SCHEMA = Schema(
    "--topic-fields",
    {
        "id": f"{TOPIC} id identifier number num no nr topic",
        "query": f"{QUERY} topic",
        "description": "description desc topicdescription informationneed "
        f"manualrewrittenutterance resolvedutterance {_TEXT} body",
        "narrative": "narrative narr topicnarrative",
        "reformulation": "reformulation query2 secondquery",
        "categories": "",
    },
    positions={2: {"id": 0, "query": 1}},
)
_TEXT_ROLES = {role: SCHEMA.roles[role] for role in ("query", "description", "narrative")}
_INSTRUCTIONS = {"instructions": "description desc narrative narr"}
_CONTEXT = {"context": "background context instruction instructions earlierturns"}
_LANGUAGE = re.compile(r"^[a-z]{2}[-_]|[-_][a-z]{2}$", re.IGNORECASE)
# Question-answering sets keep their answers and judgments with the topic.
_ANSWERS = re.compile(
    r"(?<![a-z])(answer|evidence|stance|response|passage|positive|negative|ctx|qrel|gold|"
    r"supporting.fact|relevant.doc|doc)s?(?![a-z])",
    re.IGNORECASE,
)
# A category's values are seldom longer.
_CATEGORY_WORDS = 5


def find_nested_roles(record: Record) -> Record:
    """Give the roles that are still free to fields such as `metadata.narrative` and `EN-title`."""
    if not (others := record.others):
        return record
    found = _find_nested_roles(tuple(others), tuple(record.fields))
    return record._replace(fields={**record.fields, **found})


@lru_cache(maxsize=64)
def _find_nested_roles(
    paths: tuple[str, ...], taken: tuple[str, ...]
) -> Mapping[str, tuple[str, ...]]:
    free = [
        path for path in paths if not (is_withheld(path) or is_subtopic_field(path) or ".@" in path)
    ]
    found: dict[str, tuple[str, ...]] = {}
    for role, aliases in SCHEMA.roles.items():
        if role in taken:
            continue
        leaves = [path.rpartition(".")[2] for path in free]
        bare = [_LANGUAGE.sub("", leaf) for leaf in leaves]
        # A field such as `narr.text` belongs with its siblings.
        group = [path for path in free if find_roles([path.partition(".")[0]], {role: aliases})]
        match = find_roles(leaves, {role: aliases}) or find_roles(bare, {role: aliases})
        if match and not (group and role in ("description", "narrative")):
            group = [free[match[role]]]
        if group:
            found[role] = tuple(group)
            used = set(group)
            free = [path for path in free if path not in used]
    return found


def is_subtopic_field(path: str) -> bool:
    return path.partition(".")[0] in ("subtopic", "subtopics")


def is_withheld(path: str) -> bool:
    """Return whether a field would tell an assessor the answer. No part of a narrative does."""
    return bool(_ANSWERS.search(path)) and not find_roles(path.split(".")[:1], _INSTRUCTIONS)


def find_prose_fields(records: Iterable[Record]) -> Collection[str]:
    """Find the fields with no role that hold text for assessors, by their names or their length."""
    lengths = defaultdict[str, list[int]](list)
    for record in records:
        for path, text in record.others.items():
            lengths[path].append(_count_words(text))
    return {
        path
        for path, words in lengths.items()
        if median_high(words) > _CATEGORY_WORDS
        or max(words) > 2 * _CATEGORY_WORDS
        or path.startswith("conversation.")
        or find_roles(path.split(".")[-1:], _TEXT_ROLES | _CONTEXT)
    }


def _count_words(text: str) -> int:
    """Count the words in the longest line. Chinese, Japanese and Thai have no spaces."""
    if text[0] >= "\u0e00" and " " not in text:
        return len(text) // 2
    return max(len(line.split()) for line in text.split("\n"))
