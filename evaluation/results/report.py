"""The cached report of a campaign's score tables and their analyses."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from evaluation.caching.reports import CachedReport, Report, WithParts
from evaluation.results.analysis import CategoryReliability, assess_groups, correlate_hardness
from evaluation.results.progress import Progress, measure_progress
from evaluation.scores.estimates import CampaignEstimates, estimate_campaign
from evaluation.scores.kind_measures import to_library_results
from evaluation.scores.tables import MODEL, ScoreTable, ScoringMethod
from judging.kinds import kind_of
from judging.models import Campaign, Run, Topic
from qrelay.analysis.hardness_study import Correlation
from qrelay.analysis.planning import Variances, measure_variances
from qrelay.analysis.stopping import StopSignal, stop_signal
from qrelay.data import topics as library
from qrelay.data.topic_state import TopicState
from qrelay.relevance import MachineAgreement, machine_agreement
from qrelay.scoring.sessions import HistoryEffect


class RunSummary(NamedTuple):
    """The fields of a run that the dashboard shows."""

    position: int
    name: str
    is_late: bool
    # The share of its top ranks, down to the cutoff, that nobody has graded.
    unjudged: float | None
    # The part of that share which assessors could still grade.
    judgeable: float


class TopicSummary(NamedTuple):
    """A judged topic's hardness and judgment counts."""

    id: int
    key: str
    hardness: float
    judged: int
    relevant: int


class CampaignResults(NamedTuple):
    """The content of the estimates report. Its score tables are stored as separate parts."""

    cutoff: int
    progress: Progress
    runs: list[RunSummary]
    # The judged topics, in the order of every score table's rows.
    topics: list[TopicSummary]
    # One for each score table, the headline first. The fields below analyse the headline.
    methods: list[ScoringMethod]
    # None for a single run.
    signal: StopSignal | None = None
    groups: Sequence[CategoryReliability] = ()
    variances: Variances | None = None
    correlations: Sequence[Correlation] = ()
    machine_labels: MachineAgreement | None = None
    history: Sequence[HistoryEffect] = ()

    @property
    def judged(self) -> int:
        return sum(topic.judged for topic in self.topics)

    @property
    def relevant(self) -> int:
        return sum(topic.relevant for topic in self.topics)


def report_estimates(campaign: Campaign) -> WithParts[CampaignResults]:
    estimates = estimate_campaign(campaign)
    tables = {str(table.method): table.to_bytes() for table in estimates.tables}
    return WithParts(analyse_estimates(campaign, estimates), tables)


def read_score_table(cached: CachedReport[CampaignResults], method: ScoringMethod) -> ScoreTable:
    return ScoreTable.from_bytes(method, cached.part(str(method)))


def analyse_estimates(campaign: Campaign, estimates: CampaignEstimates) -> CampaignResults:
    """Summarise the runs and topics, and analyse the headline's score table."""
    runs, topics, states, tables = estimates
    results = CampaignResults(
        campaign.cutoff,
        measure_progress(campaign),
        describe_runs(runs, states, campaign.cutoff),
        list(map(describe_topic, topics, states)),
        [table.method for table in tables],
    )
    if not tables:
        return results
    headline, method = tables[0], tables[0].method
    depths = [topic.judged for topic in compress(results.topics, headline.is_scored)]
    estimate = headline.estimate._replace(by_topic=headline.topic_scores)
    signal = stop_signal(
        estimate, confidence=campaign.stop_confidence, weights=headline.topic_weights
    )
    return results._replace(
        signal=signal,
        groups=list(assess_groups(headline, topics, campaign.seed)),
        variances=measure_variances(estimate, depths, method.estimator),
        correlations=correlate_hardness(headline, states, campaign.seed),
        machine_labels=machine_agreement(states),
        history=measure_history_effects(campaign, estimates),
    )


def measure_history_effects(
    campaign: Campaign, estimates: CampaignEstimates
) -> list[HistoryEffect]:
    """Test whether systems gained from earlier queries, if the campaign's kind has any."""
    kind = kind_of(campaign)
    if not kind.measures:
        return []
    tables = [table for table in estimates.tables if table.method.estimator == MODEL]
    topics = (library.Topic(t.key, t.query, categories=t.categories) for t in estimates.topics)
    results = to_library_results(tables, estimates.runs, estimates.topics)
    return kind.test_history(results, topics, campaign.cutoff) if tables else []


def describe_topic(topic: Topic, state: TopicState) -> TopicSummary:
    judged, relevant = int(state.judged.sum()), int(state.relevant.sum())
    return TopicSummary(topic.pk, topic.key, topic.hardness, judged, relevant)


def describe_runs(
    runs: Sequence[Run], states: Sequence[TopicState], cutoff: int
) -> list[RunSummary]:
    """Measure each run's unjudged share of its top `cutoff`. None if it retrieved nothing."""
    listed, judged, judgeable = np.zeros((3, len(runs)))
    for topic in states:
        listed += np.minimum(topic.pool.ranks.max(axis=1, initial=0), cutoff)
        is_top = (topic.pool.ranks > 0) & (topic.pool.ranks <= cutoff)
        judged += is_top[:, topic.judged].sum(axis=1)
        judgeable += is_top[:, topic.unjudged].sum(axis=1)
    counts = zip(runs, listed.tolist(), judged.tolist(), judgeable.tolist(), strict=True)
    return [
        RunSummary(
            run.position,
            run.name,
            run.is_late,
            unjudged=1 - some / total if total else None,
            judgeable=left / max(total, 1),
        )
        for run, total, some, left in counts
    ]


ESTIMATES = Report("estimates", CampaignResults, report_estimates)
