"""trec_eval's counts of topics and documents. They are summed over the topics."""

from collections.abc import Callable

import numpy as np

from qrelay.measures.definition import Cutoff, Measure, MeasureDefinition
from qrelay.measures.inputs.matches import Floats, Match


def count_topics(match: Match, measure: Measure) -> Floats:
    return np.ones(len(match.lengths))


def count_retrieved(match: Match, measure: Measure) -> Floats:
    return match.lengths


def count_relevant(match: Match, measure: Measure) -> Floats:
    return match.count_relevant(measure.min_grade)


def count_relevant_retrieved(match: Match, measure: Measure) -> Floats:
    return match.hits(measure.min_grade).total()


def _define(
    name: str, trec_eval_name: str, count: Callable[[Match, Measure], Floats], *parameters: str
) -> MeasureDefinition:
    return MeasureDefinition(
        name,
        Cutoff.NEVER,
        parameters,
        trec_eval_name=trec_eval_name,
        plain=lambda match, measure: count(match, measure).astype(int),
        aggregate=sum,
        is_qrels_only=True,
    )


NUM_Q = _define("NumQ", "num_q", count_topics)
NUM_RET = _define("NumRet", "num_ret", count_retrieved)
NUM_REL = _define("NumRel", "num_rel", count_relevant, "rel")
NUM_REL_RET = _define("NumRelRet", "num_rel_ret", count_relevant_retrieved, "rel")
MEASURES = [NUM_Q, NUM_RET, NUM_REL, NUM_REL_RET]
