"""A campaign's estimates, from its pools and its judgment log alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.boards import MAP, MODEL, STATAP, WEIGHTED_MAP, Board, Method
from evaluation.kinds import score_boards
from judging.kinds import kind_of
from judging.log.current import CurrentJudgments, Role, read_current_judgments
from judging.log.graded import GradedTopic, begun_topics, graded_entries
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Judgment, Run, Topic
from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_many
from qrelay.estimators.weights import target_weights
from qrelay.relevance import fit_relevance
from qrelay.strategies import STRATEGIES

# A measure, and each topic's weight in its mean.
Weighted = tuple[str, NDArray[np.float64]]


class Estimates(NamedTuple):
    runs: list[Run]
    # The topics that count, in the order of every board's rows.
    topics: list[Topic]
    evidence: list[TopicState]
    # The first is the campaign's headline. There are none until something is judged.
    boards: list[Board]


def estimate_campaign(campaign: Campaign) -> Estimates:
    """The same log always gives the same numbers."""
    standings = read_current_judgments(Judgment.objects.filter(topic__campaign=campaign))
    begun = load_topic_states(
        campaign, begun_topics(campaign, standings), current_by_topic=standings
    )
    return estimate_topics(campaign, list(begun), standings)


def estimate_topics(
    campaign: Campaign,
    counted: list[tuple[Topic, TopicState]],
    standings: Mapping[int, CurrentJudgments],
    trusted: str = Role.FIRST,
    most_boards: int | None = None,
) -> Estimates:
    runs = list(campaign.runs.all())
    if not counted:
        return Estimates(runs, [], [], [])
    topics, evidence = [topic for topic, _ in counted], [known for _, known in counted]
    # A late run may have joined since the pools were read.
    runs = runs[: len(evidence[0].pool.ranks)]
    graded = (
        GradedTopic(topic, graded_entries(topic.pool, standings[topic.pk], trusted))
        for topic in topics
    )
    kind = kind_of(campaign)
    own = score_kind(campaign, runs, counted, graded)
    if own.boards and not kind.has_ad_hoc_measures:
        return own
    boards = list(estimate_boards(campaign, runs, topics, evidence, most_boards))
    return Estimates(runs, topics, evidence, [*own.boards, *boards])


def score_kind(
    campaign: Campaign,
    runs: list[Run],
    counted: list[tuple[Topic, TopicState]],
    graded: Iterable[GradedTopic],
) -> Estimates:
    """Score the measures of the campaign's kind, on the topics that its qrels cover."""
    kind = kind_of(campaign)
    measures = [name.format(cutoff=campaign.cutoff) for name in kind.measures]
    qrels = kind.build_qrels(graded if measures else [], campaign.min_grade)
    topics = [topic for topic, _ in counted if topic.key in qrels.grades]
    states = [state for topic, state in counted if topic.key in qrels.grades]
    if not topics or not (selected := kind.select_runs(runs)):
        return Estimates(runs, [], [], [])
    min_grade = kind.qrels_min_grade(campaign.min_grade)
    boards = list(score_boards(qrels, selected, states, measures, min_grade))
    return Estimates(runs, topics, states, boards)


def estimate_boards(
    campaign: Campaign,
    runs: Sequence[Run],
    topics: Sequence[Topic],
    evidence: Sequence[TopicState],
    most: int | None,
) -> Iterator[Board]:
    measures = dict(islice(choose_measures(campaign, topics, evidence).items(), most))
    for estimator in fitting_estimators(campaign, any(run.is_late for run in runs))[:most]:
        estimates = apply_estimator(estimator, evidence, list(measures.values()))
        for (name, (_, weights)), estimate in zip(measures.items(), estimates, strict=True):
            scored = find_scored(estimator, estimate, evidence)
            yield Board(Method(name, estimator), np.arange(len(runs)), weights, scored, estimate)


def choose_measures(
    campaign: Campaign, topics: Sequence[Topic], evidence: Sequence[TopicState]
) -> dict[str, Weighted]:
    """By their names on the dashboard, the headline first."""
    equal = np.full(len(topics), 1 / len(topics))
    measures = {}
    if len(set(campaign.targets)) > 1:
        measures[WEIGHTED_MAP] = ("AP", weigh_topics(topics, evidence, campaign.targets))
    measures[MAP] = ("AP", equal)
    for name in (f"P@{campaign.cutoff}", f"nDCG@{campaign.cutoff}"):
        measures[name] = (name, equal)
    return measures


def find_scored(
    estimator: str, estimate: Estimate, evidence: Sequence[TopicState]
) -> NDArray[np.bool_]:
    """Where a sample holds nothing relevant statAP has no score, and repeats the mean instead."""
    if estimator != STATAP:
        return np.ones(len(evidence), bool)
    differs = (estimate.by_topic != estimate.value).any(axis=1)
    return differs if differs.any() else np.array([known.relevant.any() for known in evidence])


def fitting_estimators(campaign: Campaign, has_late_runs: bool = False) -> list[str]:
    """Best first. Only the model is fair to a run that had no say in what was judged."""
    names = dict.fromkeys([*STRATEGIES[campaign.strategy].estimators, MODEL])
    return sorted(names, key=lambda name: has_late_runs and name != MODEL)


def apply_estimator(
    name: str, evidence: Sequence[TopicState], measures: Sequence[Weighted]
) -> list[Estimate]:
    if name == MODEL:
        return estimate_many(fit_relevance(evidence), measures)
    return [ESTIMATORS[name].estimate(evidence, *measure) for measure in measures]


def weigh_topics(
    topics: Sequence[Topic], evidence: Sequence[TopicState], targets: Sequence[int]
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
