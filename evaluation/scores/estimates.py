"""A campaign's score tables, computed from its pools and its judgment log."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.scores.kind_measures import score_kind_measures
from evaluation.scores.tables import MAP, MODEL, STATAP, WEIGHTED_MAP, ScoreTable, ScoringMethod
from judging.kinds import kind_of
from judging.kinds.measures import (
    DEFAULT_MEASURE,
    find_ad_hoc_measure,
    is_led_by_kind,
    name_kind_measures,
)
from judging.log.current import CurrentJudgments, JudgmentRole, read_current_judgments
from judging.log.graded import GradedTopic, grade_topic, judged_topics
from judging.log.topic_states import load_topic_states
from judging.models import Campaign, Judgment, Run, Topic
from judging.selection.estimators import choose_estimators
from qrelay.data.qrels import TopicTarget
from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.estimate import Estimate
from qrelay.estimators.model import estimate_many
from qrelay.estimators.statap import find_valid_topics
from qrelay.estimators.weights import find_reached_target, target_weights
from qrelay.relevance import fit_relevance

# A measure, and each topic's weight in its mean.
WeightedMeasure = tuple[str, NDArray[np.float64]]


class CampaignEstimates(NamedTuple):
    """The score tables, with the runs, topics and judgments that they were computed from."""

    runs: list[Run]
    # The judged topics, in the order of every table's rows.
    topics: list[Topic]
    states: list[TopicState]
    # The first is the campaign's headline, and a measure's estimators are in order of preference.
    # There are none until something is judged.
    tables: list[ScoreTable]


def estimate_campaign(campaign: Campaign) -> CampaignEstimates:
    """Score the runs on the judged topics. The same log always gives the same numbers."""
    current_by_topic = read_current_judgments(Judgment.objects.filter(topic__campaign=campaign))
    runs, topics = list(campaign.runs.all()), judged_topics(campaign, current_by_topic)
    topics_with_states = load_topic_states(
        campaign, topics, current_by_topic=current_by_topic, runs=runs
    )
    return estimate_topics(campaign, runs, list(topics_with_states), current_by_topic)


def estimate_topics(
    campaign: Campaign,
    runs: list[Run],
    topics_with_states: list[tuple[Topic, TopicState]],
    current_by_topic: Mapping[int, CurrentJudgments],
    trusted: str = JudgmentRole.FIRST,
    max_tables: int | None = None,
) -> CampaignEstimates:
    """Score the runs on these topics, by the kind's measures and by the ad hoc ones."""
    if not topics_with_states:
        return CampaignEstimates(runs, [], [], [])
    topics, states = (
        [topic for topic, _ in topics_with_states],
        [state for _, state in topics_with_states],
    )
    graded = (grade_topic(topic, current_by_topic[topic.pk], trusted) for topic in topics)
    kind = kind_of(campaign)
    kind_estimates = score_kind(campaign, runs, topics_with_states, graded, max_tables)
    if kind_estimates.tables and not kind.has_ad_hoc_measures:
        return kind_estimates
    tables = list(estimate_tables(campaign, runs, topics, states, max_tables))
    tables.sort(key=lambda table: not table.method.is_suitable)
    own = kind_estimates.tables
    tables = [*own, *tables] if is_led_by_kind(campaign) else [*tables, *own]
    return CampaignEstimates(runs, topics, states, tables)


def score_kind(
    campaign: Campaign,
    runs: list[Run],
    topics_with_states: list[tuple[Topic, TopicState]],
    graded: Iterable[GradedTopic],
    limit: int | None,
) -> CampaignEstimates:
    """Score the measures of the campaign's kind, on the topics that its qrels cover."""
    kind = kind_of(campaign)
    measures = name_kind_measures(campaign)[:limit]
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
    """Estimate the ad hoc measures with each estimator that has them, at most `limit` of either."""
    targets = list(map(partial(find_topic_target, campaign), topics, states))
    for estimator in choose_estimators(campaign, any(run.is_late for run in runs))[:limit]:
        methods = [ScoringMethod(name, estimator) for name in choose_measures(campaign)[:limit]]
        methods = [method for method in methods if method.is_supported]
        is_scored = find_valid_topics(states) if estimator == STATAP else np.ones(len(states), bool)
        measures = [(m.topic_measure, weigh_topics(m, targets, is_scored)) for m in methods]
        estimates = apply_estimator(estimator, states, measures)
        for method, (_, weights), estimate in zip(methods, measures, estimates, strict=True):
            yield ScoreTable(method, np.arange(len(runs)), weights, estimate)


def choose_measures(campaign: Campaign) -> list[str]:
    """List the ad hoc measures by their names on the dashboard, the campaign's own first."""
    means_of_ap = [WEIGHTED_MAP, MAP] if campaign.has_several_targets else [MAP]
    usual = [*means_of_ap, f"P@{campaign.cutoff}", f"nDCG@{campaign.cutoff}"]
    own = find_ad_hoc_measure(campaign)
    return usual if own == DEFAULT_MEASURE else list(dict.fromkeys([own, *usual]))


def apply_estimator(
    name: str, states: Sequence[TopicState], measures: Sequence[WeightedMeasure]
) -> list[Estimate]:
    if name == MODEL:
        return estimate_many(fit_relevance(states), measures)
    return [ESTIMATORS[name].estimate(states, *measure) for measure in measures]


def find_topic_target(campaign: Campaign, topic: Topic, state: TopicState) -> TopicTarget:
    """Find a topic's place in weighted MAP. With a single target, all topics are equal."""
    target = topic.target or min(campaign.targets)
    is_complete = topic.finished_at or not topic.target or not campaign.has_several_targets
    judgments = target if is_complete else min(int(state.judged.sum()), target)
    return find_reached_target(judgments, campaign.targets)


def weigh_topics(
    method: ScoringMethod, targets: Sequence[TopicTarget], is_scored: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """Compute each topic's weight in the method's mean. One with no score has no weight."""
    weights = is_scored / max(is_scored.sum(), 1)
    if method.measure == WEIGHTED_MAP:
        weights[is_scored] = target_weights(list(compress(targets, is_scored)))
    return weights
