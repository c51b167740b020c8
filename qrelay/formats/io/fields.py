"""Recognise the role of a column or JSON field (topic, document, score, ...) from its name."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

# The space-separated names of each role.
Roles = Mapping[str, str]
_PUNCTUATION = re.compile(r"[\W_]")

# The names for each role, in order of preference, in lower case and without punctuation.
TOPIC = "qid queryid topicid topicno topicnumber queryno querynumber questionid topicnum"
# A passage's id comes before that of the document that it is part of.
DOCUMENT = "docno passageid pid docid documentid corpusid did documentno document doc"


def normalise_name(name: str) -> str:
    """Reduce a field's name to lower case without punctuation, so that `Query ID` is `queryid`."""
    return _PUNCTUATION.sub("", name.lower())


def find_roles(names: Iterable[str], roles: Roles) -> Mapping[str, int]:
    """Map each role to the index of the name that has it. Roles with no match are omitted."""
    return _find_roles(tuple(names), tuple(roles.items()))


# Cached, because the records of a JSON file repeat the same field names.
@lru_cache(maxsize=64)
def _find_roles(names: tuple[str, ...], roles: tuple[tuple[str, str], ...]) -> Mapping[str, int]:
    normalised = list(map(normalise_name, names))
    found = {
        role: next((normalised.index(name) for name in aliases.split() if name in normalised), None)
        for role, aliases in roles
    }
    return {role: index for role, index in found.items() if index is not None}
