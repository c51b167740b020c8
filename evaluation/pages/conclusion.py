"""A short answer to one of the dashboard's questions."""

from typing import Literal, NamedTuple


class Conclusion(NamedTuple):
    verdict: str
    sentence: str
    tone: Literal["good", "warn", "plain"] = "plain"
