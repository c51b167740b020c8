"""Expected values come from NIST's statAP_MQ_eval_v3.pl."""

import numpy as np
import pytest

from qrelay.data.runs import Run
from qrelay.estimators.nist import PrelsIndex
from qrelay.formats import read_qrels, read_run
from qrelay.measures import parse_measure

PRELS = """\
1 a 1 1 0.8
1 b 0 1 0.8
1 c 2 0 1
1 e 1 1 0.25
1 f 1 2 0.5
1 x 1 1 0.4
1 y 0 4 0.1
2 a 0 1 0.5
2 b 0 1 0.5
3 a 1 0 1
3 b 0 0 1
4 a 1 1 0.5
4 b 1 1 0.1
4 c 0 1 0.5
5 a 1 1 0.5
5 b 0 1 0.5
"""
LISTS = {"1": "abcdefghij", "2": "ab", "3": "ab", "4": "abc"}
RUN = Run.from_scores("run", {t: {d: -ds.index(d) for d in ds} for t, ds in LISTS.items()})


def score_prels(prels, run, measure):
    scores = PrelsIndex(prels).score(run, parse_measure(measure))
    return {topic: score for topic, score in scores.items() if topic in run.topics}


@pytest.fixture
def prels(tmp_path):
    (tmp_path / "prels").write_text(PRELS)
    return read_qrels(tmp_path / "prels")


@pytest.mark.parametrize(
    ("measure", "first", "fourth"),
    [("AP", 0.595726, 1.416667), ("Rprec", 0.725, 1), ("P@30", 0.241667, 0.4)],
)
def test_estimates_of_valid_topics(prels, measure, first, fourth):
    assert score_prels(prels, RUN, measure) == pytest.approx({"1": first, "4": fourth}, abs=1e-6)


def test_variance(prels):
    assert PrelsIndex(prels).variance_of_ap(RUN) == pytest.approx(
        {"1": 0.032458684, "4": 0.185185185, "5": 0}
    )


@pytest.mark.parametrize(
    ("year", "topics", "means", "variance"),
    [
        (2007, 1153, [0.696698687, 0.502500952, 0.589519666], 0.000128706),
        (2008, 564, [3.157833647, 0.755405638, 4.875994566], 0.016091872),
    ],
)
def test_million_query_prels(collections, year, topics, means, variance):
    folder = collections / "million-query"
    prels = read_qrels(next(folder.glob(f"prels*{year}*")))
    run = read_run(folder / f"made-up-run-{year}.gz")

    scores = [list(score_prels(prels, run, name).values()) for name in ("AP", "Rprec", "P@30")]

    assert len(scores[0]) == topics
    assert np.mean(scores, axis=1) == pytest.approx(means, abs=1e-9)
    assert sum(PrelsIndex(prels).variance_of_ap(run).values()) / topics**2 == pytest.approx(
        variance, abs=1e-9
    )
