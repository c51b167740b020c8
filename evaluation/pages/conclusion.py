"""A short answer to one of the dashboard's questions."""

from typing import Literal, NamedTuple


class Conclusion(NamedTuple):
    """A verdict of a few words, and a sentence that explains it."""

    verdict: str
    sentence: str
    tone: Literal["good", "warn", "plain"] = "plain"
