"""The part of a release that runs are scored from, collected from a campaign."""

from evaluation.scores.campaign_data import CampaignData
from evaluation.scores.tables import WEIGHTED_MAP, ScoreTable
from judging.kinds import kind_of
from judging.models import Campaign, Topic
from judging.topics.pools import load_rankings
from qrelay.data import topics as library
from qrelay.estimators.new_runs import JudgedPools
from qrelay.measures import parse_measure
from qrelay.releases.release import PublishedScores, Release
from qrelay.scoring.sessions import kinds_of


def collect_release(data: CampaignData) -> Release:
    campaign, kind = data.campaign, kind_of(data.campaign)
    runs, topics, states, tables = data.estimates
    published = [publish_table(table) for table in tables]
    # A session campaign falls back on the ad hoc measures until it has an RL1 and both grades.
    definitions = (parse_measure(scores.measure).definition for scores in published)
    has_own_qrels = any(definition.diversity or definition.session for definition in definitions)
    return Release(
        JudgedPools(states, list_excluded_documents(campaign, topics)),
        [run.name for run in runs],
        published,
        kind.build_qrels(data.graded, campaign.min_grade) if has_own_qrels else None,
        list_reformulation_types(topics) if kind.has_reformulation else {},
    )


def publish_table(table: ScoreTable) -> PublishedScores:
    estimate, measure = table.estimate, table.method.measure
    intervals = list(zip(estimate.low.tolist(), estimate.high.tolist(), strict=True))
    return PublishedScores(
        "wMAP" if measure == WEIGHTED_MAP else str(parse_measure(measure)),
        table.method.estimator,
        table.runs.tolist(),
        estimate.value.tolist(),
        intervals if table.method.has_intervals else None,
        estimate.by_topic,
        table.weights,
    )


def list_excluded_documents(campaign: Campaign, topics: list[Topic]) -> dict[str, set[str]]:
    """List, by topic, the documents that an import kept out of the pool for having no text."""
    if not campaign.imports.filter(skips_missing_documents=True).exists():
        return {}
    return {
        topic.key: {*load_rankings(topic).candidates(campaign.pool_depth)} - {*topic.pool.documents}
        for topic in topics
    }


def list_reformulation_types(topics: list[Topic]) -> dict[str, str]:
    return kinds_of(library.Topic(t.key, t.query, categories=t.categories) for t in topics)
