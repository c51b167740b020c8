"""How well other tools score runs on completed qrels, and what those cost to make.

python -m benchmarks.completed_qrels accuracy [--wide] [--budget N] [--only TRACK]
python -m benchmarks.completed_qrels tools     (needs the bench group, and trec_eval on the PATH)
python -m benchmarks.completed_qrels speed [--runs N] [--topics N]
"""

import resource
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from scipy.stats import kendalltau
from threadpoolctl import threadpool_limits

from benchmarks.real_tracks import collections_option, find_tracks, wide_option
from qrelay import evaluate
from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED, Qrels
from qrelay.data.runs import Run
from qrelay.data.topic_state import TopicState
from qrelay.estimators.judged import estimate_from_judged
from qrelay.estimators.model import estimate_from
from qrelay.formats.writers import qrels_lines, run_lines
from qrelay.imputation import complete_qrels
from qrelay.imputation.imputer import name_grades, replace_grades
from qrelay.relevance import fit_relevance
from qrelay.simulation import replay
from qrelay.strategies import STRATEGIES

MATCHED = ("AP", "nDCG@10", "P@10", "RR")
UNMATCHED = ("R@100", "nDCG@100")
TREC_EVAL_NAMES = ("map", "ndcg_cut_10", "P_10", "recip_rank")


def complete(topics: Sequence[TopicState]) -> Iterator[Qrels]:
    grades = {t.topic: name_grades(t, t.grades, t.judged)[t.topic] for t in topics}
    rows = {str(row): row for row in range(len(topics[0].pool.ranks))}
    return complete_qrels(Qrels(grades), topics, rows, MATCHED, topics[0].min_grade)


def compare(scores: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    return kendalltau(scores, truth)[0], np.sqrt(np.mean((scores - truth) ** 2))


@click.group()
def main() -> None:
    threadpool_limits(1)


@main.command()
@collections_option
@wide_option
@click.option("--budget", default=32, show_default=True)
@click.option("--only", multiple=True, metavar="TRACK")
def accuracy(collections: Path, wide: bool, budget: int, only: tuple[str, ...]) -> None:
    """Print Kendall's tau and RMSE against full judgments, and the RMS gap to the model."""
    figures, topic_errors = defaultdict(list), []
    for real in find_tracks(collections):
        if only and real.folder.name not in only:
            continue
        rng = np.random.default_rng(0)
        track = real.lay_out(real.draw_runs(rng), rng, wide=wide)
        topics = replay(track, STRATEGIES["adaptive"], budget)
        model = fit_relevance(topics)
        completed = [
            replace_grades(topic, qrels.with_inferred().grades[topic.topic], topic.min_grade)
            for topic, qrels in zip(topics, complete(topics), strict=True)
        ]
        for measure in (*MATCHED, *UNMATCHED):
            truth, judged, outside = (
                estimate_from_judged(states, measure).value
                for states in (track.topics, topics, completed)
            )
            inside = estimate_from(model, measure).value
            pairs = [compare(scores, truth) for scores in (judged, inside, outside)]
            figures[measure].append([*np.ravel(pairs), compare(outside, inside)[1]])
        truths = {topic.topic: topic for topic in track.topics}
        truth, *tables = (
            estimate_from_judged(states, "AP").by_topic
            for states in ([truths[topic.topic] for topic in topics], topics, completed)
        )
        tables.insert(1, estimate_from(model, "AP").by_topic)
        topic_errors.append([np.sqrt(np.mean((table - truth) ** 2)) for table in tables])
    print(f"{'':<10}{'qrels':>16}{'model':>16}{'completed':>16}{'gap':>8}")
    for measure, rows in figures.items():
        print(f"{measure:<10}" + "".join(f"{value:8.4f}" for value in np.mean(rows, axis=0)))
    print("topic AP  " + "".join(f"{value:16.4f}" for value in np.mean(topic_errors, axis=0)))


@main.command()
@collections_option
def tools(collections: Path) -> None:
    """Print each tool's largest difference from `evaluate`, on each track's completed qrels."""
    for real in find_tracks(collections):
        rng = np.random.default_rng(0)
        track = real.lay_out(real.draw_runs(rng)[:8], rng)
        topics = replay(track, STRATEGIES["depth"], 16)
        with TemporaryDirectory() as folder:
            qrels, path = Path(folder, "completed-qrels.txt"), Path(folder, "run.txt")
            qrels.write_text("".join(line for q in complete(topics) for line in qrels_lines(q)))
            gaps = dict.fromkeys(SCORERS, 0.0)
            for row in range(len(track.run_names)):
                # Rebuilt from the pools, so that no scores tie: the tools break ties differently.
                lists = {topic.topic: topic.pool.document_ranks(row) for topic in topics}
                scores = {t: {d: -float(r) for d, r in by.items()} for t, by in lists.items()}
                path.write_text("".join(run_lines(Run.from_scores("run", scores))))
                ours = list(evaluate(qrels, path, MATCHED, real.min_grade).means["run"].values())
                for name, score in SCORERS.items():
                    theirs = score(str(qrels), str(path), real.min_grade)
                    gaps[name] = max(gaps[name], np.abs(np.subtract(theirs, ours)).max())
        print(f"{real.folder.name:<14}", *(f"{name} {gap:.0e} " for name, gap in gaps.items()))


def score_by_trec_eval(qrels: str, run: str, min_grade: int) -> list[float]:
    options = ["-c", f"-l{min_grade}", "-m", "all_trec"]
    printed = subprocess.check_output(["trec_eval", *options, qrels, run], text=True)
    values = {name: value for name, _, value in map(str.split, printed.splitlines())}
    return [float(values[name]) for name in TREC_EVAL_NAMES]


def score_by_pytrec_eval(qrels: str, run: str, min_grade: int) -> list[float]:
    import pytrec_eval

    grades = pytrec_eval.parse_qrel(Path(qrels).read_text().splitlines())
    evaluator = pytrec_eval.RelevanceEvaluator(grades, TREC_EVAL_NAMES, min_grade)
    by_topic = evaluator.evaluate(pytrec_eval.parse_run(Path(run).read_text().splitlines()))
    return [sum(by[name] for by in by_topic.values()) / len(grades) for name in TREC_EVAL_NAMES]


def score_by_ir_measures(qrels: str, run: str, min_grade: int) -> list[float]:
    import ir_measures as ir

    measures = [ir.AP(rel=min_grade), ir.nDCG @ 10, ir.P(rel=min_grade) @ 10, ir.RR(rel=min_grade)]
    means = ir.calc_aggregate(measures, ir.read_trec_qrels(qrels), ir.read_trec_run(run))
    return [means[measure] for measure in measures]


def score_by_ranx(qrels: str, run: str, min_grade: int) -> list[float]:
    import ranx

    names = [f"map-l{min_grade}", "ndcg@10", f"precision@10-l{min_grade}", f"mrr-l{min_grade}"]
    files = ranx.Qrels.from_file(qrels, kind="trec"), ranx.Run.from_file(run, kind="trec")
    return list(ranx.evaluate(*files, names, make_comparable=True).values())


SCORERS = {
    "trec_eval": score_by_trec_eval,
    "pytrec_eval": score_by_pytrec_eval,
    "ir_measures": score_by_ir_measures,
    "ranx": score_by_ranx,
}


@main.command()
@click.option("--runs", default=100, show_default=True)
@click.option("--topics", default=1000, show_default=True)
def speed(runs: int, topics: int) -> None:
    """Print the CPU time to write the file, for invented runs of depth 100."""
    rng = np.random.default_rng(0)
    states = [invent_topic(str(number), runs, rng) for number in range(topics)]
    start = time.process_time()
    lines = sum(1 for qrels in complete(states) for _ in qrels_lines(qrels))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{lines:,} lines in {time.process_time() - start:.1f} s, peak memory {peak:.0f} MB")


def invent_topic(name: str, runs: int, rng: np.random.Generator) -> TopicState:
    quality = np.sort(rng.normal(size=3000))[::-1]
    ranks = np.zeros((runs, len(quality)), np.uint16)
    best = np.argsort(-quality - rng.normal(0, 0.7, ranks.shape))[:, :100]
    np.put_along_axis(ranks, best, np.arange(100) + 1, axis=1)
    pooled = np.flatnonzero(ranks.any(axis=0))
    grades = np.digitize(quality[pooled] + rng.normal(0, 1, len(pooled)), [2.7, 3.3, 4])
    grades[32:] = UNJUDGED
    pool = Pool(tuple(f"D{name}-{place}" for place in pooled), ranks[:, pooled])
    return TopicState(name, pool, grades.astype(np.int16))


if __name__ == "__main__":
    main()
