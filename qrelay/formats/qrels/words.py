"""Read grades that are written as words, or as NTCIR's levels L0, L1, L2 and so on."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import numpy as np

from qrelay.data.ids import encode_ids, number_ids
from qrelay.formats.io.fields import normalise_name
from qrelay.formats.tables.numbers import is_number, parse_numbers
from qrelay.formats.tables.reader import Columns
from qrelay.wording import name_some, shorten

# A field mapping may give the words under this key, from grade 0 up: grades=Bad+Fair+Good.
GRADES_KEY = "grades"
WORDS_ADVICE = (
    "list them from grade 0 up, as a campaign's --grades or with "
    f"--qrels-fields {GRADES_KEY}=Bad+Fair+Good."
)
_LEVEL = re.compile(r"[Ll](\d)")
_NOT_RELEVANT = "notrelevant/nonrelevant/irrelevant"
# The scales of public collections, from grade 0 up. The first that has all a file's words is used.
_KNOWN_SCALES = [
    {word: grade for grade, words in enumerate(scale.split()) for word in words.split("/")}
    for scale in (
        f"{_NOT_RELEVANT}/no/false relevant/yes/true",
        f"{_NOT_RELEVANT} relevant highlyrelevant",
        f"{_NOT_RELEVANT} partlyrelevant/partiallyrelevant relevant highlyrelevant",
        f"{_NOT_RELEVANT} related highlyrelevant perfectlyrelevant",
        "irrelevant partial exact",
        "irrelevant/i complement/c substitute/s exact/e",
        "bad fair good excellent perfect",
    )
]


def is_grade(cell: str, labels: tuple[str, ...]) -> bool:
    """Return whether a cell looks like a grade, for detecting the layout of a table."""
    if is_number(cell) or _LEVEL.fullmatch(cell):
        return True
    # The last word is enough, so that "barely relevant" is not split into a document and a grade.
    words = map(_normalise, [cell, *cell.split()[-1:]])
    scales = (_index(labels), *_KNOWN_SCALES)
    # A single letter could as well be a document.
    return any(len(word) > 1 and word in scale for word in words for scale in scales)


def convert_words(columns: Columns, index: int, labels: tuple[str, ...]) -> None:
    """Replace a column of words by their grades: their places in `labels` or on a known scale."""
    cells = columns.cells[index]
    if not len(cells) or is_number(cells[0].decode()):
        return
    # A stray word among numbers is a mistake, which is refused where numbers are parsed.
    if np.isfinite(parse_numbers(cells)).mean() >= 0.5:
        return
    words, numbers = number_ids(cells)
    if all(map(_LEVEL.fullmatch, words)):
        grades = [int(word[1]) for word in words]
    else:
        grades = _look_up(columns, words, labels)
        readings = [f"{word} {grade}" for grade, word in sorted(zip(grades, words, strict=True))]
        columns.table.notes.append(f"Words are read as grades: {name_some(readings, 10)}.")
    columns.cells[index] = encode_ids(list(map(str, grades)))[numbers]


def _look_up(columns: Columns, words: Sequence[str], labels: tuple[str, ...]) -> list[int]:
    keys = list(map(_normalise, words))
    for scale in [_index(labels)] if labels else _KNOWN_SCALES:
        if scale.keys() >= set(keys):
            return [scale[key] for key in keys]
    found = f"found words in place of grades ({name_some(words, 8)})"
    if labels:
        unknown = next(word for word in words if _normalise(word) not in _index(labels))
        found += f", and {shorten(unknown)!r} is none of these: {name_some(labels, 10)}"
    raise columns.table.mapping_error(f"{found}. If they are grades, {WORDS_ADVICE}")


@lru_cache(maxsize=8)
def _index(labels: Collection[str]) -> dict[str, int]:
    """Give each label its grade, and its initial too if no two labels share one."""
    grades = {_normalise(label): grade for grade, label in enumerate(labels)}
    initials = {label[:1]: grade for label, grade in grades.items()}
    return initials | grades if len(initials) == len(grades) else grades


def _normalise(word: str) -> str:
    return normalise_name(word) or word
