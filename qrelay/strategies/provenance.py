"""Why each document of a sampled topic was judged, and the chance that it would be.

Nothing here is stored. It follows from the sample, the grades and the pool as it was at the draw.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import UNJUDGED
from qrelay.data.samples import Sample
from qrelay.data.topic_state import TopicState
from qrelay.strategies.greedy_replay import replay_greedy, with_duplicates


class Provenance(NamedTuple):
    # MTC's picks that have a grade, and those that it would make next.
    greedy: list[int]
    next_greedy: list[int]
    # Documents whose grade would be known whatever the sample held.
    certain: NDArray[np.bool_]
    # Places in the sample: of the draws used so far, and of those that stand for other documents.
    used: int
    random: list[int]
    # How many of those cost a judgment.
    paid: int

    @property
    def effective_draws(self) -> float:
        """What multiplies a document's chance at one draw into its inclusion probability.

        That is the number of draws, unless some were passed over as certain or impossible to
        judge. Drawing on until n others came is inverse sampling, and needs Haldane's correction.
        """
        count = len(self.random)
        draws = self.random[-1] + 1 if count else 0
        return count * (draws - 1) / (count - 1) if count > 1 else draws


def trace_judgments(topic: TopicState, sample: Sample, lookahead: int = 1) -> Provenance:
    greedy, next_greedy = replay_greedy(topic, sample, lookahead) if sample.greedy else ([], [])
    provenance = _follow_draws(topic, sample, greedy, next_greedy)
    # After a changed grade, or with no worker, MTC's picks are not quite those of the replay.
    explained = {*greedy, *sample.documents[: provenance.used].tolist()}
    strays = [d for d in topic.asked if d not in explained and topic.grades[d] >= 0]
    if strays := strays[: sample.greedy - len(greedy)]:
        return _follow_draws(topic, sample, greedy + strays, next_greedy)
    return provenance


def _follow_draws(
    topic: TopicState, sample: Sample, greedy: list[int], next_greedy: list[int]
) -> Provenance:
    """Stops where the sample was paid for, so that later judgments cannot lengthen it."""
    certain = with_duplicates(topic, greedy)
    certain[list(topic.imported)] = True
    asked = set(topic.asked)
    used, paid, random, seen = 0, 0, [], set()
    for document in sample.documents.tolist():
        if paid == sample.size or topic.grades[document] == UNJUDGED:
            break
        if topic.grades[document] >= 0 and not certain[document] and document not in seen:
            random.append(used)
            paid += document in asked
        seen.add(document)
        used += 1
    return Provenance(greedy, next_greedy, certain & topic.judged, used, random, paid)
