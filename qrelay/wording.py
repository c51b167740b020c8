"""Formatting of counts, lists and long text in messages for users."""

from collections.abc import Collection
from itertools import islice


def shorten(text: str, length: int = 60) -> str:
    """Truncate text to `length` characters, with an ellipsis."""
    return text if len(text) <= length else f"{text[:length]}…"


def name_some(items: Collection[str], shown: int = 3) -> str:
    """List the first few items and count the rest, as in "a, b, c and 7 more"."""
    names = ", ".join(map(shorten, islice(items, shown))) or "none"
    return f"{names} and {len(items) - shown:,} more" if len(items) > shown else names


def count_of(number: int, noun: str) -> str:
    """Write a number with its noun in the singular or plural, as in "1,200 topics"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
