"""A scorer holds judgments laid out for some measures, and scores one run after another."""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

import numpy as np

from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.qrels import ByPair, Forecast, Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.measures import Measure
from qrelay.measures.ad_hoc import AD_HOC, NEED_EVERY_JUDGMENT
from qrelay.measures.diversity import DIVERSITY, DiverseTopic
from qrelay.measures.matching import GradeIndex
from qrelay.measures.stratified import STRATIFIED, StratifiedTopic
from qrelay.scoring.results import RunScores

# By the name that each was asked for.
Measures = Mapping[str, Measure]
Scorer = Callable[[Run], RunScores]


def ad_hoc_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    grades = qrels.grades
    if NEED_EVERY_JUDGMENT.isdisjoint(measure.name for measure in measures.values()):
        grades = {t: {d: g for d, g in by.items() if g > 0} for t, by in grades.items()}
    index = GradeIndex(grades)

    def score(run: Run) -> RunScores:
        match = index.match(run)
        return {
            name: dict(zip(grades, AD_HOC[measure.name](match, measure).tolist(), strict=True))
            for name, measure in measures.items()
        }

    return score


def diversity_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    if not qrels.subtopics:
        raise InputError(
            f"{next(iter(measures))} needs subtopic qrels, with the columns: topic, subtopic, "
            "document, grade. These judgments name no subtopics."
        )
    topics = {
        (topic, min_grade): DiverseTopic(grades, min_grade)
        for topic, grades in qrels.subtopics.items()
        for min_grade in {measure.min_grade for measure in measures.values()}
    }
    return _topic_by_topic(
        qrels.subtopics,
        measures,
        lambda topic, ranked, measure: topics[topic, measure.min_grade].score(ranked, measure),
    )


def stratified_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    for name, measure in measures.items():
        if measure.cutoff and measure.name != "P":
            raise InputError(
                f"{name} cannot be estimated from a stratified sample. Drop the cutoff."
            )
    topics = {t: StratifiedTopic(grades, qrels.strata[t]) for t, grades in qrels.grades.items()}
    return _topic_by_topic(
        topics,
        measures,
        lambda topic, ranked, measure: STRATIFIED[measure.name](topics[topic], ranked, measure),
    )


def statap_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    from qrelay.estimators.nist import join_lists, score_lists, valid_topics

    valid = {name: valid_topics(qrels, measure.min_grade) for name, measure in measures.items()}
    if not all(valid.values()):
        raise InputError(
            "statAP has nothing to estimate from: no topic of the prels has both a sampled "
            "document and a relevant one. Check --min-grade."
        )

    # Weighted MAP differs from MAP only in its mean.
    plain = {
        name: (str(Measure("AP" if m.name == "wMAP" else m.name, m.cutoff)), m.min_grade)
        for name, m in measures.items()
    }
    min_grades = {measure.min_grade for measure in measures.values()}

    def score(run: Run) -> RunScores:
        lists = {grade: dict(join_lists(qrels, run, grade)) for grade in min_grades}
        scores = {(m, grade): score_lists(lists[grade], m, grade) for m, grade in {*plain.values()}}
        return {name: dict.fromkeys(valid[name], 0.0) | scores[plain[name]] for name in measures}

    return score


def expectation_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    from qrelay.data.probabilities import Probabilities
    from qrelay.estimators.expected import expect

    def chances_of(forecasts: Collection[Forecast], min_grade: int | None) -> Probabilities:
        at_least = np.array([forecast.at_least for forecast in forecasts])
        if min_grade and min_grade > at_least.shape[1]:
            raise InputError(f"The probabilities say nothing of grade {min_grade}.")
        relevant = np.array([forecast.relevant for forecast in forecasts])
        return Probabilities(at_least[:, min_grade - 1] if min_grade else relevant, at_least)

    table: ByPair[Forecast] = qrels.probabilities
    chances = {
        (topic, min_grade): chances_of(forecasts.values(), min_grade)
        for topic, forecasts in table.items()
        for min_grade in {measure.rel for measure in measures.values()}
    }

    def score(topic: str, ranked: list[str], measure: Measure) -> float:
        rank_of = {document: rank for rank, document in enumerate(ranked[:DEEPEST_RANK], 1)}
        ranks = np.array([[rank_of.get(document, 0) for document in table[topic]]], np.uint16)
        name = str(measure._replace(rel=None))
        return float(expect(name, ranks, chances[topic, measure.rel]).scores[0])

    return _topic_by_topic(table, measures, score)


def _topic_by_topic(
    topics: Collection[str], measures: Measures, score: Callable[[str, list[str], Measure], float]
) -> Scorer:
    def score_run(run: Run) -> RunScores:
        scores: RunScores = {name: {} for name in measures}
        for topic in topics:
            documents = run.ranking(topic).documents
            for name, measure in measures.items():
                scores[name][topic] = score(topic, documents, measure)
        return scores

    return score_run


class Method(NamedTuple):
    """How one kind of judgments is scored."""

    estimator: str
    defaults: tuple[str, ...]
    scorers: Mapping[str, Callable[[Qrels, Measures], Scorer]]


_COMPLETE = dict.fromkeys(AD_HOC, ad_hoc_scorer) | dict.fromkeys(DIVERSITY, diversity_scorer)
_USUAL = ("AP", "nDCG@10", "P@10")
METHODS = {
    QrelsKind.PLAIN: Method("judged", _USUAL, _COMPLETE),
    QrelsKind.SUBTOPICS: Method(
        "judged",
        ("alpha_nDCG@10", "ERR_IA@10", "P_IA@10", "StRecall@10", "NRBP", "AP_IA"),
        _COMPLETE,
    ),
    QrelsKind.PRELS: Method(
        "statap",
        ("AP", "wMAP", "Rprec", "P@10"),
        dict.fromkeys(("AP", "wMAP", "P", "Rprec", "nDCG"), statap_scorer)
        | {"Judged": ad_hoc_scorer},
    ),
    QrelsKind.STRATIFIED: Method(
        "stratified",
        ("xinfAP", "infNDCG", "P@10"),
        dict.fromkeys(STRATIFIED, stratified_scorer) | {"Judged": ad_hoc_scorer},
    ),
    QrelsKind.PROBABILITIES: Method(
        "probabilities",
        _USUAL,
        dict.fromkeys(("AP", "P", "nDCG"), expectation_scorer) | {"Judged": ad_hoc_scorer},
    ),
    QrelsKind.SESSION: Method(
        "judged",
        ("P@10", "nDCG@10", "nsDCG@10", "nsDCG_dupes@10"),
        dict.fromkeys(AD_HOC, ad_hoc_scorer),
    ),
}


def make_scorer(qrels: Qrels, measures: Measures, subtopic_rule: str | None = None) -> Scorer:
    offered = METHODS[qrels.kind].scorers
    groups: dict[Callable[[Qrels, Measures], Scorer], dict[str, Measure]] = {}
    for name, measure in measures.items():
        if measure.name not in offered:
            raise InputError(
                f"{name} cannot be had from {qrels.kind}. Choose from {', '.join(offered)}."
            )
        groups.setdefault(offered[measure.name], {})[name] = measure
    only_coverage = all(m.name == "Judged" for m in groups.get(ad_hoc_scorer, {}).values())
    qrels = qrels.ad_hoc("highest" if only_coverage else subtopic_rule)
    scorers = [make(qrels, group) for make, group in groups.items()]
    return lambda run: {name: by for scorer in scorers for name, by in scorer(run).items()}
