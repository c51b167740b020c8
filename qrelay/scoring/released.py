"""Scoring runs from a release.

The campaign's own runs get their published scores. Any other run is added to the pools alone, and
estimated by the relevance model with the release's parameters.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.errors import InputError
from qrelay.imputation import estimate_by_imputation
from qrelay.measures import Measure, parse_measure
from qrelay.measures.inputs.matches import Floats
from qrelay.measures.inputs.sessions import find_first_list, parse_list_name
from qrelay.releases.release import PublishedScores, Release
from qrelay.scoring.modelled import (
    ModelScorer,
    collect_estimates,
    require_related,
    widen_for_new_run,
)
from qrelay.scoring.notes import explain_estimators
from qrelay.scoring.results import Results, RunEstimate
from qrelay.scoring.scorers import Measures, make_scorer


class ReleaseScorer:
    """Scores runs from one release. With `only_model`, no published statAP score is used."""

    def __init__(self, release: Release, measures: Measures, only_model: bool = False) -> None:
        self.release, self.measures, self.only_model = release, measures, only_model
        self.weights = dict(self._find_weights())
        self.model = ModelScorer(release.pools, self.weights)

    def score(self, run: Run, lists: Mapping[str, Run]) -> dict[str, RunEstimate]:
        """Score a run. A session measure also takes its system's RL1, from `lists`."""
        of_list = {n: m for n, m in self.measures.items() if not m.definition.session}
        of_session = {n: m for n, m in self.measures.items() if n not in of_list}
        if of_session and not self.release.is_session:
            raise InputError(f"{next(iter(of_session))} needs the release of a session campaign.")
        estimates = self._score_lists([run], of_list)
        if of_session and parse_list_name(run.name)[1] != 1:
            first_list = lists[find_first_list(run.name, lists)]
            require_related(first_list, self.release.pools)
            estimates |= self._score_lists([first_list, run], of_session)
        return estimates

    def _score_lists(self, lists: list[Run], measures: Measures) -> dict[str, RunEstimate]:
        """Score the last of `lists`, each measure from its published scores if there are any."""
        rows = self._find_own_rows(lists)
        estimates = {
            name: published
            for name, measure in measures.items()
            if (published := self._look_up(measure, rows))
        }
        rest = {name: measure for name, measure in measures.items() if name not in estimates}
        counted = {n: m for n, m in rest.items() if m.definition.describes_judgments}
        imputed = {n: m for n, m in rest.items() if n not in counted and self.release.is_imputed(m)}
        modelled = {n: m for n, m in rest.items() if n not in counted | imputed}
        if counted:
            estimates |= self._count_judged(lists[-1], counted)
        if imputed:
            estimates |= self._impute(lists, imputed)
        if modelled:
            estimates |= self.model.score(lists[-1], modelled)
        return estimates

    def _find_own_rows(self, lists: list[Run]) -> list[int]:
        """Find the campaign's runs that equal the last list, in a session within one system."""
        names, find_rows = self.release.run_names, self.release.pools.find_rows
        if not self.release.is_session:
            return find_rows(lists[-1])
        rows_by_system = [
            {
                system: row
                for row in find_rows(run)
                for system, number in [parse_list_name(names[row])]
                if number == parse_list_name(run.name)[1]
            }
            for run in lists
        ]
        return [row for system, row in rows_by_system[-1].items() if system in rows_by_system[0]]

    def _look_up(self, measure: Measure, rows: list[int]) -> RunEstimate | None:
        for table in self._find_tables(measure):
            for row in rows:
                if row in table.rows:
                    return _read_column(table, table.rows.index(row), self.release.pools.topic_ids)
        return None

    def _find_tables(self, measure: Measure) -> Iterator[PublishedScores]:
        for table in self.release.published:
            published = parse_measure(table.measure).with_min_grade(self.release.min_grade)
            is_same = _identify(published) == _identify(measure)
            if is_same and (table.estimator == "model" or not self.only_model):
                yield table

    def _find_weights(self) -> Iterator[tuple[str, Floats]]:
        """Find the topic weights of weighted MAP. With one target, it has none."""
        for name, measure in self.measures.items():
            for table in self.release.published:
                is_same = parse_measure(table.measure).definition is measure.definition
                if is_same and measure.definition.averages_by_target and table.estimator == "model":
                    yield name, table.weights

    def _count_judged(self, run: Run, measures: Measures) -> dict[str, RunEstimate]:
        grades = {
            topic.topic: dict(zip(topic.pool.documents, topic.grades.tolist(), strict=True))
            for topic in self.release.pools.topics
        }
        return {
            name: RunEstimate("judged", float(np.mean(list(by_topic.values()))), None, by_topic)
            for name, by_topic in make_scorer(Qrels(grades), measures)(run).items()
        }

    def _impute(self, lists: list[Run], measures: Measures) -> dict[str, RunEstimate]:
        pools, qrels, rows = self.release.pools, self.release.qrels, {}
        if qrels is None:
            raise InputError(f"{next(iter(measures))} needs the release of a diversity campaign.")
        for run in lists:
            if not (found := pools.find_rows(run)):
                found, pools = [pools.run_count], pools.with_run(run)
            rows[run.name] = found[0]
        if pools is not self.release.pools and self.release.scoring_method > 1:
            pools = widen_for_new_run(pools)
        estimates = {}
        for min_grade in {measure.min_grade for measure in measures.values()}:
            asked = {
                name: str(measure.without_min_grade())
                for name, measure in measures.items()
                if measure.min_grade == min_grade
            }
            imputed = estimate_by_imputation(
                qrels,
                pools.topics,
                rows,
                list(asked.values()),
                self._convert_min_grade(min_grade),
                pools.parameters,
            )
            for name, measure in asked.items():
                names, estimate = imputed[measure]
                column = names.index(lists[-1].name)
                estimates[name] = RunEstimate.from_column(estimate, column, pools.topic_ids)
        return estimates

    def _convert_min_grade(self, min_grade: int) -> int:
        """Convert a minimum grade to the scale of the release's own qrels."""
        if self.release.is_session:
            return min_grade
        if min_grade != self.release.min_grade:
            raise InputError("A subtopic is covered or not, and has no grade. Drop --min-grade.")
        return 1


def score_by_release(
    release: Release,
    runs: Iterable[Run],
    measures: Measures,
    only_model: bool = False,
    progress: Callable[[], object] = lambda: None,
) -> Results:
    """Score each run alone, or a session's list with its RL1."""
    scorer, lists = ReleaseScorer(release, measures, only_model), {}
    if release.is_session:
        runs = [run.with_topic_ids(release.pools.topic_ids) for run in runs]
        lists = {run.name: run for run in runs}
    score = partial(scorer.score, lists=lists)
    results = collect_estimates(score, runs, measures, release.pools, progress)
    topics = release.pools.topic_ids
    return replace(
        results,
        estimator="release",
        topic_weights={
            name: dict(zip(topics, weights.tolist(), strict=True))
            for name, weights in scorer.weights.items()
        },
        reformulation_types=release.reformulation_types,
        notes=[*results.notes, *explain_estimators(results.estimators)],
    )


def _identify(measure: Measure) -> tuple[Measure, int]:
    """Give equal values for spellings of one measure, such as AP and AP(rel=1)."""
    return measure.without_min_grade(), measure.min_grade


def _read_column(table: PublishedScores, column: int, topics: list[str]) -> RunEstimate:
    scores = zip(topics, table.by_topic[:, column].tolist(), strict=True)
    return RunEstimate(
        table.estimator,
        table.means[column],
        table.intervals[column] if table.intervals else None,
        {topic: score for topic, score in scores if not np.isnan(score)},
    )
