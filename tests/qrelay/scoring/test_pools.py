import numpy as np
import pytest

import qrelay
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.rankings import TopicRankings
from qrelay.data.runs import Run
from qrelay.scoring.pools import evaluate_pools

RNG = np.random.default_rng(0)
DOCUMENTS = [f"d{number}" for number in range(30)]
RUNS = [
    Run.from_scores(
        f"system.RL{number}", {t: dict(zip(DOCUMENTS, RNG.random(30), strict=True)) for t in "12"}
    )
    for number in (1, 2, 3)
] + [Run.from_scores("lost.RL1", {"1": {"unjudged": 1.0}})]
POOLS = {
    topic: TopicRankings.from_rankings([run.ranking(topic) for run in RUNS]).pool(DOCUMENTS[:20])
    for topic in "12"
}
ROWS = {run.name: row for row, run in enumerate(RUNS)}


def invent_judgments(invent_grade):
    return {topic: {document: invent_grade() for document in DOCUMENTS[:12]} for topic in "12"}


FIRST, SECOND = (invent_judgments(lambda: int(RNG.integers(3))) for _ in range(2))
SUBTOPICS = invent_judgments(lambda: {subtopic: int(RNG.random() < 0.3) for subtopic in "abc"})


@pytest.mark.parametrize(
    ("qrels", "measures"),
    [
        (Qrels(FIRST), ["AP", "Bpref", "Rprec"]),
        (Qrels.from_subtopics(SUBTOPICS), ["alpha_nDCG@10", "ERR_IA@10", "NRBP", "AP_IA"]),
        (Qrels(FIRST, QrelsKind.SESSION, second_grades=SECOND), ["nsDCG_dupes@10", "nDCG@10"]),
    ],
)
def test_pools_give_the_scores_of_the_whole_runs(qrels, measures):
    expected = qrelay.evaluate(qrels, RUNS, measures).by_topic

    assert evaluate_pools(qrels, POOLS, ROWS, measures).by_topic == expected
    assert all(any(by.values()) for by in expected["system.RL2"].values())


def test_measure_that_needs_the_whole_runs_is_refused():
    with pytest.raises(qrelay.InputError, match="needs the whole runs"):
        evaluate_pools(Qrels(FIRST), POOLS, ROWS, ["Judged@10"])
