"""statAP from a prels file, as NIST's statAP_MQ_eval_v3.pl computes it.

A topic is valid if statAP drew some document for it and a relevant one was found. The script also
leaves out topics that a run omits. Its nDCG has a faulty normaliser, which is not copied.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import BOTH, GREEDY, Qrels
from qrelay.data.runs import Run
from qrelay.estimators.weighted import Floats, precisions, score_weighted
from qrelay.measures import parse_measure


class JudgedList(NamedTuple):
    """One topic's judged documents, as one run ranks them."""

    # 0 where the run lacks the document.
    ranks: NDArray[np.int_]
    grades: NDArray[np.int_]
    inclusion: Floats
    run_length: int


def valid_topics(qrels: Qrels, min_grade: int = 1) -> list[str]:
    return [
        topic
        for topic, draws in qrels.draws.items()
        if any(draw.method != GREEDY for draw in draws.values())
        and max(qrels.grades[topic].values()) >= min_grade
    ]


def score_prels(qrels: Qrels, run: Run, measure: str, min_grade: int = 1) -> dict[str, float]:
    """The estimate for each valid topic that the run has."""
    min_grade = parse_measure(measure).rel or min_grade
    return score_lists(dict(join_lists(qrels, run, min_grade)), measure, min_grade)


def score_lists(lists: Mapping[str, JudgedList], measure: str, min_grade: int) -> dict[str, float]:
    return {topic: _score(judged, measure, min_grade) for topic, judged in lists.items()}


def variance_of_ap(qrels: Qrels, run: Run, min_grade: int = 1) -> dict[str, float]:
    """The script's variance for each valid topic. It is too small when samples are."""
    return {t: _variance(judged, min_grade) for t, judged in join_lists(qrels, run, min_grade)}


def join_lists(qrels: Qrels, run: Run, min_grade: int) -> Iterator[tuple[str, JudgedList]]:
    for topic in valid_topics(qrels, min_grade):
        if not (documents := run.ranking(topic).documents):
            continue
        rank_of = dict(zip(documents, range(1, len(documents) + 1), strict=True))
        draws = qrels.draws[topic]
        ranks = np.array([rank_of.get(document, 0) for document in draws])
        grades = np.array([max(qrels.grades[topic][document], 0) for document in draws])
        inclusion = [1.0 if method in (GREEDY, BOTH) else pi for method, pi in draws.values()]
        yield topic, JudgedList(ranks, grades, np.array(inclusion), len(documents))


def _score(judged: JudgedList, measure: str, min_grade: int) -> float:
    mass = 1 / judged.inclusion
    if parse_measure(measure).name == "Rprec":
        relevant = mass * (judged.grades >= min_grade)
        if judged.run_length < np.floor(relevant.sum() + 0.5):
            return float(relevant[judged.ranks > 0].sum() / relevant.sum())
    return float(score_weighted(measure, judged.ranks[None], judged.grades, min_grade, mass)[0])


def _variance(judged: JudgedList, min_grade: int) -> float:
    relevant = judged.grades >= min_grade
    places = np.where(judged.ranks > 0, judged.ranks, np.inf)[relevant]
    pi = judged.inclusion[relevant]
    total = (1 / pi).sum()
    precision = precisions(places[None], 1 / pi)[0]
    residuals = (precision - (precision / pi).sum() / total) / pi
    pairs = (residuals.sum() ** 2 - (residuals**2).sum()) / max(len(judged.grades) - 1, 1)
    doubt_above = (places <= places[:, None]) @ ((1 - pi) / pi**2)
    return float(((1 - pi) @ residuals**2 - pairs + doubt_above @ places**-2.0) / total**2)
