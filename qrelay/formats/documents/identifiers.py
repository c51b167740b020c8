"""Choose the field of a table or of JSON records that holds the documents' ids."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property

from qrelay.data.documents import strip_container
from qrelay.formats.io.fields import normalise_name

# In order of preference. A passage's id comes before that of the document that it is part of.
ID_NAMES = (
    "pid passageid segmentid chunkid docno docid documentid documentno corpusid productid itemid "
    "articleid paperid corduid id sku asin objectid imageid uid uuid identifier key"
)
_PREFERENCE = {name: place for place, name in enumerate(ID_NAMES.split())}
_ONE_WORD = re.compile(r"\S{1,500}")
_CHARACTER_CLASSES = str.maketrans(
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "9" * 10 + "a" * 26 + "A" * 26
)


class Wanted:
    """The ids of the documents that are asked for. None stands for all."""

    def __init__(self, ids: Collection[str] | None) -> None:
        self.ids = ids

    def __contains__(self, id_: object) -> bool:
        return bool(id_) if self.ids is None else id_ in self.ids

    @cached_property
    def shapes(self) -> set[frozenset[str]]:
        return set(map(_find_shape, self.ids or ()))


def choose_id_field(
    sample: Sequence[Mapping[str, str]], wanted: Wanted, default: str | None = None
) -> str | None:
    """Choose by the ids that are wanted, and then by name. `default` counts as the best name."""
    columns = {name: [values.get(name, "").strip() for values in sample] for name in sample[0]}
    places = {name: _rank_name(name) for name in columns} | ({default: -1} if default else {})
    named = {name: place for name, place in places.items() if place is not None}
    matches = {
        name: {value for value in column if value in (wanted.ids or ())}
        for name, column in columns.items()
    }
    candidates = [
        name
        for name, column in columns.items()
        if name in named or (matches[name] and all(map(_ONE_WORD.fullmatch, column)))
    ]

    def weigh(name: str) -> tuple[bool | int, ...]:
        column = columns[name]
        is_unique = len(set(column)) == len(column)
        # A number can be among the wanted ids by chance, as a row's number usually is.
        telling = sum(not value.isdecimal() for value in matches[name])
        has_all = bool(wanted.ids) and len(matches[name]) == len(wanted.ids or ())
        return (
            has_all and name in named,
            telling if all(column) and (is_unique or name in named) else 0,
            not wanted.shapes.isdisjoint(map(_find_shape, column)),
            name in named,
            is_unique,
            name in named or not _counts_rows(column),
            -named.get(name, -len(matches[name])),
        )

    return max(candidates, key=weigh) if len(candidates) > 1 else next(iter(candidates), None)


def _rank_name(name: str) -> int | None:
    """Rank a name among those that ids have, or give None if it is not one."""
    short = strip_container(name)
    if (place := _PREFERENCE.get(normalise_name(short))) is not None:
        return place
    is_other_id = re.fullmatch(
        r"(?i:(?!query|topic|row|run))[^.]+(?:[ _-](?i:id)|[a-z]I[dD])", short
    )
    return len(_PREFERENCE) if is_other_id else None


def _counts_rows(column: list[str]) -> bool:
    return any(column == list(map(str, range(first, first + len(column)))) for first in (0, 1))


def _find_shape(id_: str) -> frozenset[str]:
    """Give the kinds of character in an id, which tell a number from a UUID or a product code."""
    return frozenset(id_.translate(_CHARACTER_CLASSES))
