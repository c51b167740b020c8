"""All that a snapshot holds besides its boards: what is too slow to work out for a page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.boards import JUDGED, Board, Method
from evaluation.estimates import Estimates, estimate_campaign
from evaluation.kinds import as_results
from evaluation.progress import Progress, measure_progress
from evaluation.sections import Reading, WithParts
from judging.kinds import kind_of
from judging.models import Campaign, Topic
from qrelay.analysis.hardness_study import Correlation, study_hardness
from qrelay.analysis.planning import Variances, measure_variances
from qrelay.analysis.reliability import Reliability, assess_reliability
from qrelay.analysis.stopping import StopSignal, stop_signal
from qrelay.analysis.subsampling import TauPoint, tau_by_topic_count
from qrelay.data import topics as library
from qrelay.data.topic_state import TopicState
from qrelay.relevance import MachineAgreement, machine_agreement
from qrelay.scoring.sessions import HistoryEffect

ALL_TOPICS = "All topics"
MOST_CATEGORIES = 24
# A correlation over fewer topics is always 1 or -1.
LEAST_TOPICS_TO_CORRELATE = 3


class RunFacts(NamedTuple):
    position: int
    name: str
    is_late: bool
    # The share of its top ranks, down to the cutoff, that nobody has graded.
    unjudged: float | None


class TopicFacts(NamedTuple):
    id: int
    key: str
    hardness: float
    judged: int
    relevant: int


class Group(NamedTuple):
    """All topics that count, or those of one category."""

    # Such as "length: short".
    name: str
    reliability: Reliability
    taus: list[TauPoint]
    # Its rows in a board.
    rows: list[int]

    @property
    def facet(self) -> str:
        return self.name.partition(": ")[0]


class Findings(NamedTuple):
    cutoff: int
    progress: Progress
    runs: list[RunFacts]
    # Those that count, in the order of every board's rows.
    topics: list[TopicFacts]
    # Of the boards, the headline first. What follows is about the headline.
    methods: list[Method]
    # None for a single run, and for a measure that cannot say what unjudged documents hide.
    signal: StopSignal | None = None
    groups: Sequence[Group] = ()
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

    @property
    def unjudged(self) -> float:
        """The mean share of a run's top ranks."""
        return float(np.mean([run.unjudged or 0 for run in self.runs]))


def report_estimates(campaign: Campaign) -> WithParts[Findings]:
    estimates = estimate_campaign(campaign)
    boards = {str(board.method): board.to_bytes() for board in estimates.boards}
    return WithParts(draw_findings(campaign, estimates), boards)


def read_board(reading: Reading[Findings], method: Method) -> Board:
    return Board.from_bytes(method, reading.part(str(method)))


def draw_findings(campaign: Campaign, estimates: Estimates) -> Findings:
    runs, topics, evidence, boards = estimates
    unjudged = unjudged_shares(evidence, len(runs), campaign.cutoff)
    findings = Findings(
        campaign.cutoff,
        measure_progress(campaign),
        [RunFacts(run.position, run.name, run.is_late, unjudged[run.position]) for run in runs],
        list(map(describe_topic, topics, evidence)),
        [board.method for board in boards],
    )
    if not boards:
        return findings
    headline, method = boards[0], boards[0].method
    depths = [topic.judged for topic in compress(findings.topics, headline.scored)]
    estimate = headline.estimate._replace(by_topic=headline.own_scores)
    signal = stop_signal(
        estimate, confidence=campaign.stop_confidence, weights=headline.own_weights
    )
    return findings._replace(
        signal=signal if method.has_doubt or not findings.unjudged else None,
        groups=list(assess_groups(headline, topics, campaign.seed)),
        variances=(
            measure_variances(estimate, depths, method.estimator) if method.has_doubt else None
        ),
        correlations=correlate_hardness(headline, evidence, campaign.seed),
        machine_labels=machine_agreement(evidence),
        history=find_history(campaign, estimates),
    )


def find_history(campaign: Campaign, estimates: Estimates) -> list[HistoryEffect]:
    kind = kind_of(campaign)
    if not kind.measures:
        return []
    boards = [board for board in estimates.boards if board.method.estimator == JUDGED]
    topics = (library.Topic(t.key, t.query, categories=t.categories) for t in estimates.topics)
    results = as_results(boards, estimates.runs, estimates.topics)
    return kind.test_history(results, topics, campaign.cutoff) if boards else []


def describe_topic(topic: Topic, evidence: TopicState) -> TopicFacts:
    judged, relevant = int(evidence.judged.sum()), int(evidence.relevant.sum())
    return TopicFacts(topic.pk, topic.key, topic.hardness, judged, relevant)


def unjudged_shares(
    evidence: Sequence[TopicState], run_count: int, cutoff: int
) -> list[float | None]:
    listed, judged = np.zeros((2, run_count))
    for topic in evidence:
        listed += np.minimum(topic.pool.ranks.max(axis=1, initial=0), cutoff)
        ranks = topic.pool.ranks[:, topic.judged]
        judged += ((ranks > 0) & (ranks <= cutoff)).sum(axis=1)
    pairs = zip(judged.tolist(), listed.tolist(), strict=True)
    return [1 - some / total if total else None for some, total in pairs]


def assess_groups(board: Board, topics: Sequence[Topic], seed: int) -> Iterator[Group]:
    scores, rows = board.own_scores, np.flatnonzero(board.scored)
    if min(scores.shape) < 2:
        return
    categories = categorise(list(compress(topics, board.scored)))
    for name, among in {ALL_TOPICS: np.ones(len(rows), bool), **categories}.items():
        taus = tau_by_topic_count(scores, np.random.default_rng(seed), among)
        yield Group(name, assess_reliability(scores[among]), taus, rows[among].tolist())


def categorise(topics: Sequence[Topic]) -> dict[str, NDArray[np.bool_]]:
    """The largest categories that hold two topics or more, but not all of them."""
    members = defaultdict(list)
    for row, topic in enumerate(topics):
        for name, value in topic.categories.items():
            members[f"{name}: {value}"].append(row)
    telling = [name for name, rows in members.items() if 2 <= len(rows) < len(topics)]
    largest = sorted(telling, key=lambda name: -len(members[name]))[:MOST_CATEGORIES]
    return {name: np.isin(np.arange(len(topics)), members[name]) for name in sorted(largest)}


def correlate_hardness(
    board: Board, evidence: Sequence[TopicState], seed: int
) -> list[Correlation]:
    if board.scored.sum() < LEAST_TOPICS_TO_CORRELATE or len(board.runs) < 2:
        return []
    scored = compress(evidence, board.scored)
    pools = (replace(topic.pool, ranks=topic.pool.ranks[board.runs]) for topic in scored)
    return study_hardness(pools, board.own_scores, np.random.default_rng(seed)).correlations
