"""The CPU time of a pick, a refit and an estimate, on invented topics with 100 runs.

python -m benchmarks.relevance
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState
from qrelay.estimators.model import estimate_from
from qrelay.relevance import fit_relevance
from qrelay.strategies import STRATEGIES

RUNS, JUDGED = 100, 32
# Topics, and documents in each pool.
SIZES = ((100, 1000), (1000, 1000), (100, 3000), (1000, 3000))
DISTINCT_TOPICS = 10


def invent_topic(documents: int, rng: np.random.Generator) -> TopicState:
    quality = rng.normal(size=documents)
    ranks = (rng.normal(0, 2, (RUNS, documents)) - quality).argsort(axis=1).argsort(axis=1) + 1
    pool = Pool(tuple(map(str, range(documents))), (ranks * (ranks <= 100)).astype(np.uint16))
    grades = np.full(documents, UNJUDGED, np.int16)
    grades[np.argsort(-quality)[: 4 * JUDGED : 4]] = rng.integers(0, 2, JUDGED)
    return TopicState("1", pool, grades, target=1)


def reload(topic: TopicState) -> TopicState:
    """Copy a topic, so that its pool's features are not cached."""
    return replace(topic, pool=replace(topic.pool))


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    rng, adaptive = np.random.default_rng(0), STRATEGIES["adaptive"]
    print(
        "| Topics | Pool | Slowest of 10 picks | Refit | MAP with intervals |\n" + "|---" * 5 + "|"
    )
    for count, documents in SIZES:
        distinct = [invent_topic(documents, rng) for _ in range(DISTINCT_TOPICS)]
        pick = partial(adaptive.pick, strategy_state=adaptive.learn(distinct), seed=0)
        slowest = max(cpu_seconds(partial(pick, reload(topic))) for topic in distinct)
        topics = [reload(distinct[index % DISTINCT_TOPICS]) for index in range(count)]
        start = time.process_time()
        model = fit_relevance(topics)
        refit = time.process_time() - start
        scoring = cpu_seconds(partial(estimate_from, model))
        print(
            f"| {count:,} | {documents:,} | {slowest * 1000:.0f} ms | {refit:.1f} s "
            f"| {scoring:.1f} s |"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
