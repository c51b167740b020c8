"""Bias and coverage of the diversity and session estimates, in replays of real judgments.

python -m benchmarks.imputed_measures [--strategy S] [--repeats N] [--only CASE] [--ndeval]

Diversity replays a track with subtopic-qrels.txt. No session track is at hand, so sessions are
derived, with each three runs as one system's lists:

- related: the two queries are a topic's first two subtopics, each with its own grades.
- drifting: the two queries are two different topics of an ad hoc track.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.real_tracks import RealTrack, collections_option
from qrelay import evaluate
from qrelay.data.qrels import ByPair, Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.data.topics import sort_topics
from qrelay.formats import read_qrels, read_runs
from qrelay.formats.writers import qrels_lines
from qrelay.imputation import complete_qrels, estimate_by_imputation
from qrelay.scoring.pools import evaluate_pools
from qrelay.scoring.scorers import SCORING_RULES
from qrelay.simulation import load_track, replay
from qrelay.strategies import STRATEGIES

BUDGETS = (8, 16, 32, 64)


class Case(NamedTuple):
    """Full judgments of either kind, and the runs to score on them."""

    qrels: Qrels
    runs: list[Run]
    min_grade: int = 1


class Figures(NamedTuple):
    """How one run's scores compare with its score on the fully judged pool."""

    judged_error: float
    model_error: float
    is_held: bool
    # Half the interval's width.
    margin: float
    # The score on the completed qrels, less the model's.
    gap: float


def read_diversity(folder: Path, rng: np.random.Generator) -> Case:
    subtopics = read_qrels(folder / "subtopic-qrels.txt").subtopics
    chosen = rng.permutation(list(subtopics))[: len(subtopics) // 2].tolist()
    binary = {
        t: {d: {key: int(g > 0) for key, g in by.items()} for d, by in subtopics[t].items()}
        for t in chosen
    }
    return Case(Qrels.from_subtopics(binary), list(read_runs([folder / "runs"])))


def derive_related(folder: Path, rng: np.random.Generator) -> Case:
    subtopics = read_qrels(folder / "subtopic-qrels.txt").subtopics
    first: ByPair[int] = {}
    second: ByPair[int] = {}
    for topic in rng.permutation(list(subtopics))[: len(subtopics) // 2].tolist():
        keys = sort_topics(set().union(*subtopics[topic].values()))
        for grades, key in zip((first, second), keys, strict=False):
            grades[topic] = {d: max(by.get(key, 0), 0) for d, by in subtopics[topic].items()}
    runs = list(read_runs([folder / "runs"]))
    lists = [replace(runs[i], name=name_list(n)) for n, i in enumerate(rng.permutation(len(runs)))]
    return Case(Qrels(first, QrelsKind.SESSION, second_grades=second), lists)


def derive_drifting(folder: Path, rng: np.random.Generator) -> Case:
    real = RealTrack(folder)
    topics = rng.permutation(list(real.grades)).tolist()
    pairs = dict(zip(topics[::2], topics[1::2], strict=False))
    blank = {t: dict.fromkeys(real.grades[t] | real.grades[later], 0) for t, later in pairs.items()}
    first = {t: blank[t] | real.grades[t] for t in pairs}
    second = {t: blank[t] | real.grades[later] for t, later in pairs.items()}
    lists = [
        Run.from_ranks(
            name_list(n), {t: real.runs[i].document_ranks(pairs[t] if n % 3 else t) for t in pairs}
        )
        for n, i in enumerate(rng.permutation(len(real.runs))[:18])
    ]
    return Case(Qrels(first, QrelsKind.SESSION, second_grades=second), lists, real.min_grade)


def name_list(number: int) -> str:
    return f"system{number // 3}.RL{number % 3 + 1}"


CASES = {
    "diversity": (read_diversity, "web2012"),
    "related": (derive_related, "web2012"),
    "drifting": (derive_drifting, "dl19-passage"),
}


def keep_judged(qrels: Qrels, topics: list[TopicState]) -> Qrels:
    kept = {t.topic: [t.pool.documents[d] for d in np.flatnonzero(t.judged)] for t in topics}

    def select(table: ByPair) -> ByPair:
        return {t: {d: table[t][d] for d in kept[t]} for t in kept if t in table}

    fields = ("grades", "subtopics", "second_grades")
    return replace(qrels, **{name: select(getattr(qrels, name)) for name in fields})


def replay_case(
    case: Case, strategy: str, seed: int, budgets: tuple[int, ...] = BUDGETS
) -> Iterator[tuple[str, int, Figures]]:
    """Yield a measure, a budget and one run's figures."""
    grades, min_grade = case.qrels.second_grades or case.qrels.grades, case.min_grade
    track = load_track(Qrels(grades), case.runs, min_grade=min_grade)
    measures = SCORING_RULES[case.qrels.kind].default_measures
    rows = {name: row for row, name in enumerate(track.run_names)}
    pools = {topic.topic: topic.pool for topic in track.topics}

    def score(qrels: Qrels) -> dict[str, dict[str, float]]:
        return evaluate_pools(qrels, pools, rows, measures, min_grade).means

    truth = score(keep_judged(case.qrels, track.topics))
    for budget in budgets:
        topics = replay(track, STRATEGIES[strategy], budget, seed=seed)
        qrels = keep_judged(case.qrels, topics)
        merged, judged = Qrels({}, qrels.kind), score(qrels)
        for one in complete_qrels(qrels, topics, rows, measures, min_grade):
            merged = replace(merged, inferred=one.with_inferred()).with_inferred()
        completed = score(merged)
        estimates = estimate_by_imputation(qrels, topics, rows, measures, min_grade)
        for measure, (names, estimate) in estimates.items():
            for name, value, low, high in zip(names, *estimate[:3], strict=True):
                true, gap = truth[name][measure], completed[name][measure] - value
                held = low - 1e-9 <= true <= high + 1e-9
                errors = [judged[name][measure] - true, value - true]
                yield measure, budget, Figures(*errors, held, (high - low) / 2, gap)


def compare_with_ndeval(case: Case) -> float:
    """Find the largest difference between ndeval and `evaluate` on a file of completed qrels."""
    import ir_measures as ir

    track = load_track(Qrels(case.qrels.grades), case.runs)
    topics = replay(track, STRATEGIES["depth"], 16)
    names = SCORING_RULES[QrelsKind.SUBTOPICS].default_measures
    rows = {name: row for row, name in enumerate(track.run_names)}
    completed = complete_qrels(keep_judged(case.qrels, topics), topics, rows, names)
    measures, gaps = {name: ir.parse_measure(name) for name in names}, []
    with TemporaryDirectory() as folder:
        path = Path(folder, "completed-qrels.txt")
        path.write_text("".join(line for qrels in completed for line in qrels_lines(qrels)))
        for run in case.runs:
            ranks = {topic.topic: run.document_ranks(topic.topic) for topic in topics}
            scores = {t: {d: -float(rank) for d, rank in by.items()} for t, by in ranks.items()}
            qrels = ir.read_trec_qrels(str(path))
            theirs = ir.pyndeval.calc_aggregate(measures.values(), qrels, scores)
            ours = evaluate(path, run, names).means[run.name]
            gaps += [abs(ours[name] - theirs[measure]) for name, measure in measures.items()]
    return max(gaps)


def print_row(label: str, figures: list[Figures]) -> None:
    judged, error, held, margin, gap = np.transpose(figures)
    rms = [np.sqrt(np.mean(values**2)) for values in (judged, error, gap)]
    print(
        f"  {label:<16}judged only: bias {judged.mean():+.3f} RMSE {rms[0]:.3f}   "
        f"model: bias {error.mean():+.3f} RMSE {rms[1]:.3f} ±{margin.mean():.3f} "
        f"coverage {held.mean():.2f}   completed: gap {rms[2]:.4f}"
    )


@click.command()
@collections_option
@click.option("--strategy", type=click.Choice(STRATEGIES), default="depth", show_default=True)
@click.option("--repeats", default=6, show_default=True)
@click.option("--only", type=click.Choice(CASES), multiple=True)
@click.option("--ndeval", is_flag=True, help="Only check the file with ndeval (the bench group).")
def main(
    collections: Path, strategy: str, repeats: int, only: tuple[str, ...], ndeval: bool
) -> None:
    threadpool_limits(1)
    if ndeval:
        case = read_diversity(collections / "web2012", np.random.default_rng(0))
        print(f"largest difference from evaluate: {compare_with_ndeval(case):.0e}")
        return
    for name in only or CASES:
        build, folder = CASES[name]
        by_measure, by_budget = defaultdict(list), defaultdict(list)
        for seed in range(repeats):
            case = build(collections / folder, np.random.default_rng(seed))
            for measure, budget, figures in replay_case(case, strategy, seed):
                by_measure[measure].append(figures)
                by_budget[f"{budget} judgments"].append(figures)
        print(name)
        everything = [figures for rows in by_budget.values() for figures in rows]
        for label, rows in {**by_measure, **by_budget, "all": everything}.items():
            print_row(label, rows)


if __name__ == "__main__":
    main()
