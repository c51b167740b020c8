"""Strategies for selecting the documents to judge."""

from qrelay.strategies.adaptive import Adaptive
from qrelay.strategies.depth import Depth
from qrelay.strategies.million_query import MillionQuery
from qrelay.strategies.mtc import MinimalTestCollection
from qrelay.strategies.statap import StatAP
from qrelay.strategies.strategy import Strategy

STRATEGIES: dict[str, Strategy] = {
    "adaptive": Adaptive(),
    "statap": StatAP(),
    "mtc": MinimalTestCollection(),
    "million-query": MillionQuery(),
    "depth": Depth(),
}
DEFAULT_STRATEGY = "adaptive"
