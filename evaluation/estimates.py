"""A campaign's estimates, from its pools and its judgment log alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.boards import MAP, MODEL, WEIGHTED_MAP, Board, Method
from judging.evidence import load_evidence
from judging.models import Campaign, Judgment, Run, Topic
from judging.standing import Role
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_from
from qrelay.estimators.weights import target_weights
from qrelay.evidence import Evidence
from qrelay.relevance import fit_relevance
from qrelay.strategies import STRATEGIES


class Estimates(NamedTuple):
    runs: list[Run]
    # The topics that count, in the order of every board's rows.
    topics: list[Topic]
    evidence: list[Evidence]
    # The first is the campaign's headline. There are none until something is judged.
    boards: list[Board]


def estimate_campaign(campaign: Campaign, trusted: str = Role.FIRST) -> Estimates:
    """The same log always gives the same numbers."""
    return estimate_topics(campaign, load_begun_topics(campaign, trusted))


def estimate_topics(campaign: Campaign, begun: Iterable[tuple[Topic, Evidence]]) -> Estimates:
    """A topic counts from its first grade: one under way is a smaller sample, but a valid one."""
    counted = [(topic, known) for topic, known in begun if known.judged.any()]
    topics = [topic for topic, _ in counted]
    evidence = [known for _, known in counted]
    runs = list(campaign.runs.all())
    if not counted:
        return Estimates(runs, [], [], [])
    # A late run may have joined since the pools were read.
    runs = runs[: len(evidence[0].pool.ranks)]
    boards = list(estimate_boards(campaign, runs, topics, evidence))
    return Estimates(runs, topics, evidence, boards)


def load_begun_topics(campaign: Campaign, trusted: str) -> Iterator[tuple[Topic, Evidence]]:
    begun = Judgment.objects.filter(topic__campaign=campaign).values("topic")
    return load_evidence(campaign, Topic.objects.filter(pk__in=begun).order_by("pk"), trusted)


def estimate_boards(
    campaign: Campaign, runs: Sequence[Run], topics: Sequence[Topic], evidence: Sequence[Evidence]
) -> Iterator[Board]:
    equal = np.full(len(topics), 1 / len(topics))
    measures = {MAP: ("AP", equal)}
    if len(set(campaign.targets)) > 1:
        weights = weigh_topics(topics, evidence, campaign.targets)
        measures = {WEIGHTED_MAP: ("AP", weights), **measures}
    for name in (f"P@{campaign.cutoff}", f"nDCG@{campaign.cutoff}"):
        measures[name] = (name, equal)
    for estimator in fitting_estimators(campaign, any(run.is_late for run in runs)):
        estimate = prepare_estimator(estimator, evidence)
        for name, (measure, weights) in measures.items():
            method = Method(name, estimator)
            yield Board(method, np.arange(len(runs)), weights, estimate(measure, weights))


def fitting_estimators(campaign: Campaign, has_late_runs: bool = False) -> list[str]:
    """Best first. Only the model is fair to a run that had no say in what was judged."""
    names = dict.fromkeys([*STRATEGIES[campaign.strategy].estimators, MODEL])
    return sorted(names, key=lambda name: has_late_runs and name != MODEL)


def prepare_estimator(
    name: str, evidence: Sequence[Evidence]
) -> Callable[[str, NDArray[np.float64]], Estimate]:
    if name == MODEL:
        return partial(estimate_from, fit_relevance(evidence))
    return partial(ESTIMATORS[name].estimate, evidence)


def weigh_topics(
    topics: Sequence[Topic], evidence: Sequence[Evidence], targets: Sequence[int]
) -> NDArray[np.float64]:
    """Weighted MAP gives each target an equal say, which one judgment must not be able to claim.

    So a topic under way stands with the largest target that it has reached, and one short of the
    smallest counts in proportion.
    """
    smallest = min(targets)
    reached, shares = [], []
    for topic, known in zip(topics, evidence, strict=True):
        depth = topic.target if topic.finished_at else min(int(known.judged.sum()), topic.target)
        reached.append(max(target for target in targets if target <= max(depth, smallest)))
        shares.append(min(1, depth / smallest) if topic.target else 1)
    weights = target_weights(reached) * shares
    return weights / weights.sum()
