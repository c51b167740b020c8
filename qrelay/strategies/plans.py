"""The picks that the worker stores for a topic, so that the desk never waits for it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from operator import countOf
from typing import NamedTuple

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.sampling.owed import SPARE_DOCUMENTS, find_owed
from qrelay.strategies.depth import order_by_depth
from qrelay.strategies.strategy import Strategy, StrategyState

TREE_DEPTH = 3

# Each answered document's grade, or None for "cannot judge".
Answers = Mapping[int, int | None]


@dataclass(frozen=True)
class PickTree:
    """A decision tree of picks. Where it ends, the reserve takes over."""

    document: int
    if_relevant: "PickTree | None" = None
    # Also follows "cannot judge".
    if_not_relevant: "PickTree | None" = None

    @property
    def documents(self) -> set[int]:
        children = (child for child in (self.if_relevant, self.if_not_relevant) if child)
        return {self.document}.union(*(child.documents for child in children))


class NextPicks(NamedTuple):
    """What is left of a plan after some answers."""

    # What to show now; None once the topic is finished.
    document: int | None
    if_relevant: PickTree | None
    if_not_relevant: PickTree | None
    reserve: list[int]
    # How many more grades the target needs.
    remaining: int


@dataclass(frozen=True)
class Plan:
    """A topic's next few picks for either answer, and a reserve that is enough to finish it."""

    target: int
    min_grade: int
    # The documents that had been answered when the plan was made, in order.
    asked: list[int]
    tree: PickTree | None
    reserve: list[int]
    # For each document that has duplicates, the first document of its group.
    duplicate_groups: dict[int, int]
    # The documents that need an answer even if the target is met.
    required: list[int] = field(default_factory=list)

    @property
    def documents(self) -> set[int]:
        """All the documents that it may ask for."""
        picks = self.tree.documents if self.tree else ()
        return {*self.asked, *self.required, *picks, *self.reserve}

    def upcoming(self, answers: Answers, reserve: int = 4) -> NextPicks:
        """Find the next picks after any answers. Undone and required documents come first."""
        group = self.duplicate_groups.get
        by_group = {group(document, document): grade for document, grade in answers.items()}
        undone = [d for d in self.asked if group(d, d) not in by_group]
        required = [d for d in self.required if group(d, d) not in by_group]
        graded = len(answers) - countOf(answers.values(), None)
        remaining = max(self.target - graded, len(required))
        tree = self._prune(self.tree, by_group)
        planned = [tree.document] if tree else []
        in_order = chain(undone, required, planned, self.reserve)
        queue = self._take_unanswered(in_order, by_group, reserve + 1)
        if not remaining or not queue:
            return NextPicks(None, None, None, [], 0)
        if undone or required or not tree:
            tree = PickTree(queue[0])
        return NextPicks(
            tree.document, tree.if_relevant, tree.if_not_relevant, queue[1:], remaining
        )

    def count_owed(self, answers: Answers) -> int:
        """Count the grades still to ask for, which are fewer than `remaining` if the pool ends."""
        upcoming = self.upcoming(answers, self.target + len(self.required))
        return min(upcoming.remaining, 1 + len(upcoming.reserve))

    def _prune(self, tree: PickTree | None, by_group: Answers) -> PickTree | None:
        """Replace each answered pick of a tree with the subtree for its answer."""
        if tree is None:
            return None
        if (group := self._group(tree.document)) in by_group:
            grade = by_group[group]
            is_relevant = grade is not None and grade >= self.min_grade
            return self._prune(tree.if_relevant if is_relevant else tree.if_not_relevant, by_group)
        return PickTree(
            tree.document,
            self._prune(tree.if_relevant, by_group),
            self._prune(tree.if_not_relevant, by_group),
        )

    def _take_unanswered(
        self, documents: Iterable[int], by_group: Answers, count: int
    ) -> list[int]:
        chosen: dict[int, int] = {}
        for document in documents:
            if self._group(document) not in by_group:
                chosen.setdefault(self._group(document), document)
            if len(chosen) == count:
                break
        return list(chosen.values())

    def _group(self, document: int) -> int:
        return self.duplicate_groups.get(document, document)


def make_plan(
    strategy: Strategy,
    topic: TopicState,
    strategy_state: StrategyState,
    *,
    seed: int,
    previous: Plan | None = None,
) -> Plan:
    """Plan a topic, keeping what still applies of `previous`, since the browser may have it."""

    def grow(state: TopicState, kept: PickTree | None, depth: int) -> PickTree | None:
        if not (kept and state.remaining and state.unjudged[kept.document]):
            picks = strategy.pick(state, strategy_state, seed=seed)
            kept = PickTree(picks[0]) if picks else None
        if kept is None or depth == 1:
            return kept
        relevant, other = (state.with_answer(kept.document, g) for g in (topic.min_grade, 0))
        return PickTree(
            kept.document,
            grow(relevant, kept.if_relevant, depth - 1),
            grow(other, kept.if_not_relevant, depth - 1),
        )

    tree = grow(
        topic, _remaining_tree(previous, topic), TREE_DEPTH if strategy.is_sequential else 1
    )
    picks = strategy.pick(topic, strategy_state, seed=seed, count=topic.remaining + SPARE_DOCUMENTS)
    reserve = _fill_reserve(topic, picks + (previous.reserve if previous else []))
    groups, required = _group_duplicates(topic), find_owed(topic).required
    return Plan(topic.target, topic.min_grade, list(topic.asked), tree, reserve, groups, required)


def _remaining_tree(plan: Plan | None, topic: TopicState) -> PickTree | None:
    if plan is None:
        return None
    shown = plan.upcoming(topic.answers)
    if shown.document is None:
        return None
    return PickTree(shown.document, shown.if_relevant, shown.if_not_relevant)


def _fill_reserve(topic: TopicState, picks: list[int]) -> list[int]:
    """List the picks and then the top of the pool, until they are enough to finish the topic."""
    order = np.array(picks + order_by_depth(topic), np.intp)
    order = order[topic.unjudged[order]]
    _, firsts = np.unique(
        order if topic.duplicates is None else topic.duplicates[order], return_index=True
    )
    return order[np.sort(firsts)][: topic.remaining + SPARE_DOCUMENTS].tolist()


def _group_duplicates(topic: TopicState) -> dict[int, int]:
    if topic.duplicates is None:
        return {}
    _, firsts, groups, sizes = np.unique(
        topic.duplicates, return_index=True, return_inverse=True, return_counts=True
    )
    return {int(d): int(firsts[groups[d]]) for d in np.flatnonzero(sizes[groups] > 1)}
