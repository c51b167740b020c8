"""Scorers, each of which indexes judgments for some measures and then scores any number of runs."""

from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from qrelay.data.pools import DEEPEST_RANK
from qrelay.data.probabilities import Probabilities
from qrelay.data.qrels import GradeProbabilities, Qrels, QrelsKind
from qrelay.data.runs import DocumentRanks, Run
from qrelay.errors import InputError
from qrelay.estimators.expected import expect
from qrelay.estimators.nist import PrelsIndex
from qrelay.measures import Measure, require_form
from qrelay.measures.definition import FormName, MeasureDefinition
from qrelay.measures.inputs.matches import GradeIndex, list_ranks
from qrelay.measures.inputs.strata import StratifiedTopic
from qrelay.measures.inputs.subtopics import SubtopicJudgments
from qrelay.measures.precision import PRECISION
from qrelay.measures.registry import MEASURES
from qrelay.scoring.results import RunScores
from qrelay.scoring.targets import can_guess_targets

# Keyed by the name that each was asked for by.
Measures = Mapping[str, Measure]
Scorer = Callable[[Run], RunScores]


def make_plain_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    grades = qrels.grades
    # The relevant documents are few, so an index of them alone is much faster.
    if not any(measure.definition.needs_nonrelevant for measure in measures.values()):
        grades = {t: {d: g for d, g in by.items() if g > 0} for t, by in grades.items()}
    index = GradeIndex(grades)
    formulas = {name: require_form(m, "plain", qrels.kind) for name, m in measures.items()}

    def score(run: Run) -> RunScores:
        match = index.match(run)
        return {
            name: dict(zip(grades, formulas[name](match, measure).tolist(), strict=True))
            for name, measure in measures.items()
        }

    return score


def make_diversity_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    if not qrels.subtopics:
        raise InputError(
            f"{next(iter(measures))} needs subtopic qrels, with the columns: topic, subtopic, "
            "document, grade. These judgments name no subtopics."
        )
    topics = {
        (topic, min_grade): SubtopicJudgments.from_grades(grades, min_grade)
        for topic, grades in qrels.subtopics.items()
        for min_grade in {measure.min_grade for measure in measures.values()}
    }
    formulas = {name: require_form(m, "diversity", qrels.kind) for name, m in measures.items()}

    def score(run: Run) -> RunScores:
        scores: RunScores = {name: {} for name in measures}
        for (topic, min_grade), judgments in topics.items():
            ranks = list_ranks(run.document_ranks(topic), judgments.documents)
            find_hits = cache(partial(judgments.find_hits, ranks))
            for name, measure in measures.items():
                if measure.min_grade == min_grade:
                    hits, formula = find_hits(measure.cutoff), formulas[name]
                    value = formula(hits, judgments, measure).item() if len(hits.ranks) else 0.0
                    scores[name][topic] = value
        return scores

    return score


def make_stratified_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    for name, measure in measures.items():
        if measure.cutoff and measure.definition is not PRECISION:
            raise InputError(
                f"{name} cannot be estimated from a stratified sample. Drop the cutoff."
            )
    topics = {t: StratifiedTopic(grades, qrels.strata[t]) for t, grades in qrels.grades.items()}

    def score(topic: str, ranks: DocumentRanks, measure: Measure) -> float:
        return require_form(measure, "stratified", qrels.kind)(topics[topic], ranks, measure)

    return _score_each_topic(topics, measures, score)


def make_statap_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    grades = {grade for by in qrels.grades.values() for grade in by.values() if grade > 0}
    for name, measure in measures.items():
        if measure.uses_grades and not qrels.min_grade and min(grades, default=1) > 1:
            raise InputError(
                f"{name} needs every grade, and these prels have none between 0 and {min(grades)}: "
                "grades that are not relevant are written as 0 for NIST's script. Export "
                "graded-prels, which keep them."
            )
    min_grades = {measure.min_grade for measure in measures.values()}
    indexes = {min_grade: PrelsIndex(qrels, min_grade) for min_grade in min_grades}
    if not all(index.topics for index in indexes.values()):
        raise InputError(
            "statAP has nothing to estimate from: no topic of the prels has both a sampled "
            "document and a relevant one. Check --min-grade."
        )
    return lambda run: {name: indexes[m.min_grade].score(run, m) for name, m in measures.items()}


def make_expectation_scorer(qrels: Qrels, measures: Measures) -> Scorer:
    probabilities = {
        (topic, min_grade): _stack_probabilities(by_document.values(), min_grade)
        for topic, by_document in qrels.probabilities.items()
        for min_grade in {measure.rel for measure in measures.values()}
    }

    def score(topic: str, ranks: DocumentRanks, measure: Measure) -> float:
        row = np.array([[ranks.get(document, 0) for document in qrels.probabilities[topic]]])
        pooled = np.where(row <= DEEPEST_RANK, row, 0).astype(np.uint16)
        name = str(measure.without_min_grade())
        return float(expect(name, pooled, probabilities[topic, measure.rel]).scores[0])

    return _score_each_topic(qrels.probabilities, measures, score)


def _stack_probabilities(
    documents: Collection[GradeProbabilities], min_grade: int | None
) -> Probabilities:
    at_least = np.array([document.at_least for document in documents])
    if min_grade and min_grade > at_least.shape[1]:
        raise InputError(f"The probabilities say nothing of grade {min_grade}.")
    relevant = np.array([document.relevant for document in documents])
    return Probabilities(at_least[:, min_grade - 1] if min_grade else relevant, at_least)


def _score_each_topic(
    topics: Collection[str],
    measures: Measures,
    score: Callable[[str, DocumentRanks, Measure], float],
) -> Scorer:
    def score_run(run: Run) -> RunScores:
        scores: RunScores = {name: {} for name in measures}
        for topic in topics:
            ranks = run.document_ranks(topic)
            for name, measure in measures.items():
                scores[name][topic] = score(topic, ranks, measure)
        return scores

    return score_run


SCORERS: dict[FormName, Callable[[Qrels, Measures], Scorer]] = {
    "plain": make_plain_scorer,
    "diversity": make_diversity_scorer,
    "stratified": make_stratified_scorer,
    "weighted": make_statap_scorer,
    "expected": make_expectation_scorer,
}


class ScoringRule(NamedTuple):
    """How one kind of judgments is scored."""

    estimator: str
    default_measures: tuple[str, ...]
    forms: tuple[FormName, ...]

    def choose_form(self, definition: MeasureDefinition) -> FormName | None:
        forms: tuple[FormName, ...] = ("plain",) if definition.describes_judgments else self.forms
        return next(filter(definition.supports, forms), None)


_USUAL = ("AP", "nDCG@10", "P@10")
_DIVERSITY = ("alpha_nDCG@10", "ERR_IA@10", "P_IA@10", "StRecall@10", "NRBP", "AP_IA")
_SESSION = ("P@10", "nDCG@10", "nsDCG@10", "nsDCG_dupes@10")
SCORING_RULES = {
    QrelsKind.PLAIN: ScoringRule("judged", _USUAL, ("plain", "diversity")),
    QrelsKind.SUBTOPICS: ScoringRule("judged", _DIVERSITY, ("plain", "diversity")),
    QrelsKind.SESSION: ScoringRule("judged", _SESSION, ("plain",)),
    QrelsKind.PRELS: ScoringRule("statap", ("AP", "wMAP", "Rprec", "P@10"), ("weighted",)),
    QrelsKind.STRATIFIED: ScoringRule("stratified", ("xinfAP", "infNDCG", "P@10"), ("stratified",)),
    QrelsKind.PROBABILITIES: ScoringRule("probabilities", _USUAL, ("expected",)),
}


def choose_default_measures(qrels: Qrels) -> list[str]:
    """Choose the usual measures for these judgments, with wMAP only if it has its targets."""
    has_targets = bool(qrels.targets) or (
        qrels.kind == QrelsKind.PRELS and can_guess_targets(qrels)
    )
    return [m for m in SCORING_RULES[qrels.kind].default_measures if m != "wMAP" or has_targets]


def make_scorer(qrels: Qrels, measures: Measures, subtopic_rule: str | None = None) -> Scorer:
    """Make a scorer that computes each measure in the form that fits the kind of judgments."""
    rule = SCORING_RULES[qrels.kind]
    groups: dict[tuple[FormName, bool], dict[str, Measure]] = {}
    for name, measure in measures.items():
        if not (form := rule.choose_form(measure.definition)):
            offered = ", ".join(other.name for other in MEASURES if rule.choose_form(other))
            raise InputError(f"{name} cannot be computed from {qrels.kind}. Choose from {offered}.")
        groups.setdefault((form, measure.judged_only), {})[name] = measure
    plain = [m for m in measures.values() if rule.choose_form(m.definition) == "plain"]
    ignores_grades = all(measure.definition.describes_judgments for measure in plain)
    qrels = qrels.ad_hoc("highest" if ignores_grades else subtopic_rule)
    scorers = []
    for (form, judged_only), group in groups.items():
        scorer = SCORERS[form](qrels, group)
        scorers.append(_condense_runs(scorer, qrels) if judged_only else scorer)
    return lambda run: {name: by for scorer in scorers for name, by in scorer(run).items()}


def _condense_runs(scorer: Scorer, qrels: Qrels) -> Scorer:
    """Make a scorer see only the judged documents of each run."""
    index = GradeIndex(qrels.grades)
    return lambda run: scorer(index.condense(run))
