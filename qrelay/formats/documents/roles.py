"""Decide which of a record's fields are its title, text and image, and which others are shown."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from qrelay.data.documents import Field, FieldRole, strip_container
from qrelay.formats.documents.identifiers import ID_NAMES
from qrelay.formats.io.fields import find_roles, normalise_name
from qrelay.formats.io.mapping import Schema
from qrelay.formats.io.text import clean_id, clean_text
from qrelay.formats.media.references import is_url, names_media

_TITLES = "title headline producttitle productname itemname doctitle name"
_TEXTS = (
    "text contents content body passage segment fulltext bodytext pagecontent passagetext "
    "abstract document doc productdescription description"
)
DOCUMENT_SCHEMA = Schema(
    "--doc-fields",
    {"id": ID_NAMES, "title": _TITLES, "text": _TEXTS, "html": "html", "image": "image photo"}
    | {"pdf": "pdf", "show": "", "hide": ""},
    positions={2: {"id": 0, "text": 1}, 3: {"id": 0, "text": 2}, 4: {"id": 0, "text": 3}},
)
MAPPED_ROLES: dict[str, FieldRole] = {
    "hide": "hidden",
    "show": "shown",
    "image": "media",
    "pdf": "media",
    "title": "title",
    "text": "text",
    "html": "text",
}

# A field is hidden if its name has one of these words: it could tell an assessor what a system
# or another person made of the document, or it is meant for programs.
_REVEALING = """annotation annotator assessor bm25 click ctr engine esci gain gold grade highlight
    judge judgement judgment label llm pos position predicted prediction qid qrel query querie rank
    ranker ranking rationale rel relevance relevant retrieved retriever run score sim similarity
    system topic verdict"""
_TECHNICAL = """checksum docid embedding hash href id index link md5 mime offset pid span split uid
    unnamed uri url uuid vector"""
_HIDDEN_WORDS = {*_REVEALING.split(), *_TECHNICAL.split()}
# At length, these are a court's and not an assessor's.
_LEGAL_WORDS = {"judgement", "judgment", "verdict"}
_LONG_TEXT = 200
_HIDDEN_NAMES = {"rating", "source", "stage", "method"}
# Any other number or flag could be a score or a label, so only these are shown.
_QUANTITIES = """age average avg capacity cost count date day depth discount height length model
    month number page price published quantity review size star stock volume weight width year"""
_QUANTITY_WORDS = set(_QUANTITIES.split())
_MEDIA_WORDS = {"image", "img", "pdf", "photo", "pic", "picture", "thumbnail"}
_NUMBERS = re.compile(r"(?:(?:[-+]?[\d.][\d.e+-]*+|true|false|yes|no|nan|null)\b[\s,%]*)+", re.I)
_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z\d]+(?![a-z])")
_clean_name = lru_cache(1000)(clean_id)


class RoleChooser:
    """Gives each field of a file one role, from the user's mapping and the file's first records."""

    def __init__(
        self,
        sample: Iterable[Mapping[str, str]],
        id_field: str,
        mapped: Mapping[str, Sequence[str]],
    ) -> None:
        self._shows_others = "show" not in mapped
        self._roles = {
            name: role for key, role in MAPPED_ROLES.items() for name in mapped.get(key, ())
        }
        self._roles.setdefault(id_field, "id")
        self._taken = set(self._roles.values())
        self._examples: dict[str, list[str]] = {}
        for values in sample:
            for name, value in values.items():
                if name not in self._roles and (value := value.strip()):
                    self._examples.setdefault(name, []).append(value)
        self._guess(list(self._examples))

    def build_fields(self, values: Mapping[str, str]) -> list[Field]:
        """Make a field of each value that is not blank."""
        fields = []
        for name, raw in values.items():
            role = self._roles.get(name) or self._decide(name, raw.strip())
            # The name of a file, like an id, must stay as it is spelt.
            if value := (clean_id(raw) if role in ("id", "media") else clean_text(raw)).strip():
                fields.append(Field(_clean_name(name), value, role))
        return fields

    def _decide(self, name: str, value: str) -> FieldRole:
        """Give a role to a field that the first records lacked, by its first value."""
        if not value:
            return "hidden"
        self._examples[name] = [value]
        self._guess([name])
        return self._roles[name]

    def _guess(self, names: list[str]) -> None:
        finders: dict[FieldRole, Callable[[list[str]], list[str]]] = {
            "title": self._find_title,
            "text": self._find_text,
            "media": self._find_media,
        }
        for role, find in finders.items():
            if role not in self._taken and (found := find(names)):
                self._roles.update(dict.fromkeys(found, role))
                self._taken.add(role)
                names = [name for name in names if name not in found]
        for name in names:
            is_shown = self._shows_others and _is_safe(name, self._examples[name])
            self._roles[name] = "shown" if is_shown else "hidden"

    def _list_nameless_prose(self, names: list[str]) -> list[str]:
        """List the columns of words in a table with no header, whose labels are their numbers."""
        nameless = filter(str.isdecimal, names)
        return [name for name in nameless if not _holds_mostly(_is_data, self._examples[name])]

    def _find_title(self, names: list[str]) -> list[str]:
        has_text = "text" in self._taken
        nameless = self._list_nameless_prose(names)[: None if has_text else -1]
        return _find_named(names, _TITLES) or nameless[:1]

    def _find_text(self, names: list[str]) -> list[str]:
        # As in {"contents": [{"type": "paragraph", "content": "..."}]}.
        nested = [name for name in names if _find_named([name.rpartition(".")[2]], _TEXTS)]
        in_body = [name for name in nested if _find_named([name.partition(".")[0]], _TEXTS)]
        # Beside an id alone, even a number is the text.
        is_lone = list(self._examples) == names == ["2"] and not names_media(self._examples["2"][0])
        nameless = names if is_lone else self._list_nameless_prose(names)
        return _find_named(names, f"html {_TEXTS}") or in_body or nameless

    def _find_media(self, names: list[str]) -> list[str]:
        """Find the first field of images, and those numbered like it, as image_2 after image_1."""
        has_text = "text" in self._taken
        found = []
        for name in names:
            example, short = self._examples[name][0], strip_container(name)
            if _MEDIA_WORDS.isdisjoint(_split_words(short.partition(".")[0])):
                # Beside a text, a file's name more likely says where that text came from.
                is_media = not has_text and names_media(example) and not is_url(example)
            else:
                is_media = names_media(example) or is_url(example)
            if is_media:
                found.append(name)
        return [name for name in found if re.sub(r"\d", "", name) == re.sub(r"\d", "", found[0])]


def _find_named(names: list[str], aliases: str) -> list[str]:
    found = find_roles(map(strip_container, names), {"": aliases})
    return [names[index] for index in found.values()]


def _split_words(name: str) -> set[str]:
    """Split a name in snake case or camel case into words, singular and without a last number."""
    words = [word.lower() for word in _WORD.findall(name)]
    return {form for word in words for form in (word, word.rstrip("0123456789").removesuffix("s"))}


def _holds_mostly(test: Callable[[str], object], values: list[str]) -> bool:
    """Test a field by half its values, since a column of scores may also say "n/a" or "error"."""
    return 2 * sum(map(bool, map(test, values))) >= len(values)


def _is_data(value: str) -> bool:
    return bool(_NUMBERS.fullmatch(value)) or is_url(value) or names_media(value)


def _is_safe(name: str, values: list[str]) -> bool:
    """Say whether a field may be shown to assessors without an organiser's word."""
    short = strip_container(name)
    words = _split_words(short)
    is_block_type = "." in short and short.endswith((".type", ".subtype"))
    if words & _LEGAL_WORDS and min(map(len, values)) > _LONG_TEXT:
        return True
    if words & _HIDDEN_WORDS or normalise_name(short) in _HIDDEN_NAMES or is_block_type:
        return False
    if _holds_mostly(_NUMBERS.fullmatch, values):
        return bool(words & _QUANTITY_WORDS)
    return not _holds_mostly(_is_data, values)
