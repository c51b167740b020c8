"""One topic's session judgments."""

from collections.abc import Mapping
from typing import NamedTuple


class SessionTopic(NamedTuple):
    """Each document's grade for the first query, and for the reformulation."""

    first: Mapping[str, int]
    second: Mapping[str, int]
