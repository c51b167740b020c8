"""Pieces of the sentences that users read."""

from collections.abc import Collection
from itertools import islice


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def name_some(items: Collection[str], shown: int = 3) -> str:
    names = ", ".join(map(shorten, islice(items, shown))) or "none"
    return f"{names} and {len(items) - shown:,} more" if len(items) > shown else names


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
