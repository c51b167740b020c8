"""The picks that the worker leaves for a topic, so that the desk never waits for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.strategies.depth import order_by_depth
from qrelay.strategies.strategy import Strategy, StrategyState

LEVELS = 3
# Documents in reserve beyond those owed, for the ones that cannot be judged.
SLACK = 20

# Each answered document's grade, or CANNOT_JUDGE.
Answers = Mapping[int, int]


class Branch(NamedTuple):
    """A pick and the picks after it. Where they end, the reserve takes over."""

    document: int
    if_relevant: "Branch | None" = None
    # Also follows "cannot judge".
    if_not_relevant: "Branch | None" = None


class Upcoming(NamedTuple):
    # What to show now; None once the topic is finished.
    document: int | None
    if_relevant: Branch | None
    if_not_relevant: Branch | None
    reserve: list[int]
    owed: int


@dataclass(frozen=True)
class Plan:
    target: int
    min_grade: int
    # What had been answered when the plan was made, in order.
    asked: list[int]
    tree: Branch | None
    reserve: list[int]
    # For each document that has duplicates, the number that they share.
    duplicates: dict[int, int]

    def upcoming(self, answers: Answers, reserve: int = 4) -> Upcoming:
        """Takes any answers, foreseen or not. One that was undone is asked for again first."""
        owed = max(0, self.target - sum(grade >= 0 for grade in answers.values()))
        known = {self._text(document): grade for document, grade in answers.items()}
        undone = [document for document in self.asked if self._text(document) not in known]
        branch = self._follow(self.tree, known)
        planned = [branch.document] if branch else []
        queue = self._unanswered(chain(undone, planned, self.reserve), known, reserve + 1)
        if not owed or not queue:
            return Upcoming(None, None, None, [], 0)
        if undone or not branch:
            return Upcoming(queue[0], None, None, queue[1:], owed)
        return Upcoming(*branch, queue[1:], owed)

    def _follow(self, branch: Branch | None, known: Answers) -> Branch | None:
        """What is left of a branch once all that is known is taken out of it."""
        if branch is None:
            return None
        document, if_relevant, if_not_relevant = branch
        grade = known.get(self._text(document))
        if grade is not None:
            return self._follow(if_relevant if grade >= self.min_grade else if_not_relevant, known)
        return Branch(
            document, self._follow(if_relevant, known), self._follow(if_not_relevant, known)
        )

    def _unanswered(self, documents: Iterable[int], known: Answers, count: int) -> list[int]:
        chosen: dict[int, int] = {}
        for document in documents:
            if self._text(document) not in known:
                chosen.setdefault(self._text(document), document)
            if len(chosen) == count:
                break
        return list(chosen.values())

    def _text(self, document: int) -> int:
        """A number that duplicates share, and no other document has."""
        return ~self.duplicates[document] if document in self.duplicates else document

    def to_json(self) -> dict[str, Any]:
        stored = vars(self) | {"twins": list(self.duplicates.items())}
        del stored["duplicates"]
        return stored

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        loaded: dict[str, Any] = {
            "tree": _load(stored["tree"]),
            "duplicates": dict(stored.pop("twins")),
        }
        return cls(**stored | loaded)


def make_plan(
    strategy: Strategy,
    topic: TopicState,
    lessons: StrategyState,
    *,
    seed: int,
    previous: Plan | None = None,
) -> Plan:
    """Keeps what still applies of `previous`, since the browser may already have it."""

    def grow(evidence: TopicState, kept: Branch | None, levels: int) -> Branch | None:
        if not (kept and evidence.remaining and evidence.unjudged[kept.document]):
            picks = strategy.pick(evidence, lessons, seed=seed)
            kept = Branch(picks[0]) if picks else None
        if kept is None or levels == 1:
            return kept
        relevant, other = (evidence.with_answer(kept.document, g) for g in (topic.min_grade, 0))
        return Branch(
            kept.document,
            grow(relevant, kept.if_relevant, levels - 1),
            grow(other, kept.if_not_relevant, levels - 1),
        )

    tree = grow(topic, _promised(previous, topic), LEVELS if strategy.reacts else 1)
    picks = strategy.pick(topic, lessons, seed=seed, count=topic.remaining + SLACK)
    reserve = _fill_reserve(topic, picks + (previous.reserve if previous else []))
    return Plan(topic.target, topic.min_grade, list(topic.asked), tree, reserve, _twins(topic))


def _promised(plan: Plan | None, topic: TopicState) -> Branch | None:
    if plan is None:
        return None
    shown = plan.upcoming({document: int(topic.grades[document]) for document in topic.asked})
    if shown.document is None:
        return None
    return Branch(shown.document, shown.if_relevant, shown.if_not_relevant)


def _fill_reserve(topic: TopicState, picks: list[int]) -> list[int]:
    """The picks, then the top of the pool, until the topic could be finished from them."""
    order = np.array(picks + order_by_depth(topic), np.intp)
    order = order[topic.unjudged[order]]
    _, firsts = np.unique(
        order if topic.duplicates is None else topic.duplicates[order], return_index=True
    )
    return order[np.sort(firsts)][: topic.remaining + SLACK].tolist()


def _twins(topic: TopicState) -> dict[int, int]:
    if topic.duplicates is None:
        return {}
    _, groups, sizes = np.unique(topic.duplicates, return_inverse=True, return_counts=True)
    return {int(document): int(groups[document]) for document in np.flatnonzero(sizes[groups] > 1)}


def _load(stored: list[Any] | None) -> Branch | None:
    return None if stored is None else Branch(stored[0], _load(stored[1]), _load(stored[2]))
