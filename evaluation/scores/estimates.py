"""A campaign's score tables, computed from its pools and its judgment log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.scores.kind_measures import name_kind_measures, score_kind_measures
from evaluation.scores.tables import MAP, MODEL, WEIGHTED_MAP, ScoreTable, ScoringMethod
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
WeightedMeasure = tuple[str, NDArray[np.float64]]


class CampaignEstimates(NamedTuple):
    """The score tables, with the runs, topics and judgments that they were computed from."""

    runs: list[Run]
    # The judged topics, in the order of every table's rows.
    topics: list[Topic]
    states: list[TopicState]
    # The first is the campaign's headline. There are none until something is judged.
    tables: list[ScoreTable]


def estimate_campaign(campaign: Campaign) -> CampaignEstimates:
    """Score the runs on the judged topics. The same log always gives the same numbers."""
    current_by_topic = read_current_judgments(Judgment.objects.filter(topic__campaign=campaign))
    topics_with_states = load_topic_states(
        campaign, begun_topics(campaign, current_by_topic), current_by_topic=current_by_topic
    )
    return estimate_topics(campaign, list(topics_with_states), current_by_topic)


def estimate_topics(
    campaign: Campaign,
    topics_with_states: list[tuple[Topic, TopicState]],
    current_by_topic: Mapping[int, CurrentJudgments],
    trusted: str = Role.FIRST,
    max_tables: int | None = None,
) -> CampaignEstimates:
    """Score the runs on these topics: first by the kind's measures, then by the ad hoc ones."""
    runs = list(campaign.runs.all())
    if not topics_with_states:
        return CampaignEstimates(runs, [], [], [])
    topics, states = (
        [topic for topic, _ in topics_with_states],
        [state for _, state in topics_with_states],
    )
    # A late run may have joined since the pools were read.
    runs = runs[: len(states[0].pool.ranks)]
    graded = (
        GradedTopic(topic, graded_entries(topic.pool, current_by_topic[topic.pk], trusted))
        for topic in topics
    )
    kind = kind_of(campaign)
    kind_estimates = score_kind(campaign, runs, topics_with_states, graded)
    if kind_estimates.tables and not kind.has_ad_hoc_measures:
        return kind_estimates
    tables = list(estimate_tables(campaign, runs, topics, states, max_tables))
    return CampaignEstimates(runs, topics, states, [*kind_estimates.tables, *tables])


def score_kind(
    campaign: Campaign,
    runs: list[Run],
    topics_with_states: list[tuple[Topic, TopicState]],
    graded: Iterable[GradedTopic],
) -> CampaignEstimates:
    """Score the measures of the campaign's kind, on the topics that its qrels cover."""
    kind = kind_of(campaign)
    measures = name_kind_measures(campaign)
    qrels = kind.build_qrels(graded if measures else [], campaign.min_grade)
    topics = [topic for topic, _ in topics_with_states if topic.key in qrels.grades]
    states = [state for topic, state in topics_with_states if topic.key in qrels.grades]
    if not topics or not (selected := kind.select_runs(runs)):
        return CampaignEstimates(runs, [], [], [])
    min_grade = kind.qrels_min_grade(campaign.min_grade)
    tables = list(score_kind_measures(qrels, selected, states, measures, min_grade))
    return CampaignEstimates(runs, topics, states, tables)


def estimate_tables(
    campaign: Campaign,
    runs: Sequence[Run],
    topics: Sequence[Topic],
    states: Sequence[TopicState],
    limit: int | None,
) -> Iterator[ScoreTable]:
    """Estimate the ad hoc measures with each estimator, at most `limit` of either."""
    measures = dict(islice(choose_measures(campaign, topics, states).items(), limit))
    for estimator in choose_estimators(campaign, any(run.is_late for run in runs))[:limit]:
        estimates = apply_estimator(estimator, states, list(measures.values()))
        for (name, (_, weights)), estimate in zip(measures.items(), estimates, strict=True):
            yield ScoreTable(
                ScoringMethod(name, estimator), np.arange(len(runs)), weights, estimate
            )


def choose_measures(
    campaign: Campaign, topics: Sequence[Topic], states: Sequence[TopicState]
) -> dict[str, WeightedMeasure]:
    """Choose the ad hoc measures, keyed by their names on the dashboard, the headline first."""
    equal = np.full(len(topics), 1 / len(topics))
    measures = {}
    if len(set(campaign.targets)) > 1:
        measures[WEIGHTED_MAP] = ("AP", weigh_topics(topics, states, campaign.targets))
    measures[MAP] = ("AP", equal)
    for name in (f"P@{campaign.cutoff}", f"nDCG@{campaign.cutoff}"):
        measures[name] = (name, equal)
    return measures


def choose_estimators(campaign: Campaign, has_late_runs: bool = False) -> list[str]:
    """List the estimators that suit the campaign, best first. Only the model suits late runs."""
    names = dict.fromkeys([*STRATEGIES[campaign.strategy].estimators, MODEL])
    return sorted(names, key=lambda name: has_late_runs and name != MODEL)


def apply_estimator(
    name: str, states: Sequence[TopicState], measures: Sequence[WeightedMeasure]
) -> list[Estimate]:
    if name == MODEL:
        return estimate_many(fit_relevance(states), measures)
    return [ESTIMATORS[name].estimate(states, *measure) for measure in measures]


def weigh_topics(
    topics: Sequence[Topic], states: Sequence[TopicState], targets: Sequence[int]
) -> NDArray[np.float64]:
    """Compute the topic weights of weighted MAP, in which each target has the same total weight.

    One judgment must not claim a whole target's weight. So a topic in progress is grouped with the
    largest target that it has reached, and one below the smallest target counts in proportion to
    its judgments.
    """
    smallest = min(targets)
    reached, shares = [], []
    for topic, state in zip(topics, states, strict=True):
        depth = topic.target if topic.finished_at else min(int(state.judged.sum()), topic.target)
        reached.append(max(target for target in targets if target <= max(depth, smallest)))
        shares.append(min(1, depth / smallest) if topic.target else 1)
    weights = target_weights(reached) * shares
    return weights / weights.sum()
