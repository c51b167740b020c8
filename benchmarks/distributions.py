"""How well the score distributions fit and calibrate, and whether they help `adaptive`.

python -m benchmarks.distributions [--collections FOLDER] [--every N] [--adaptive]
"""

from collections import defaultdict
from itertools import product
from pathlib import Path

import click
import numpy as np
from scipy.special import logit
from threadpoolctl import threadpool_limits

from qrelay.data.pools import DEFAULT_DEPTH
from qrelay.data.qrels import ByPair, Qrels
from qrelay.data.runs import Run
from qrelay.distributions import BY_RANK, MODELS, calibrate_run, fit_scores
from qrelay.distributions.curve import fit_curves
from qrelay.distributions.scores import Floats, ScoredList
from qrelay.formats import read_qrels, read_runs
from qrelay.simulation import load_track, simulate

SHOWN = (0, 10, 50)
MAX_RUNS = 30
# None of these played a part in the design of the models.
HELD_OUT = ("trec2-adhoc", "medical2011", "covid-r1", "dl20-passage")
Folder = click.Path(exists=True, file_okay=False, path_type=Path)


def read_collection(folder: Path, every: int) -> tuple[ByPair[int], list[Run]]:
    grades = dict(list(read_qrels(folder / "qrels.txt").grades.items())[::every])
    return grades, [
        Run.from_scores(run.name, {t: dict(zip(*run.ranking(t), strict=True)) for t in grades})
        for run in read_runs([folder / "runs"])
    ]


def report_fit(grades: ByPair[int], runs: list[Run]) -> None:
    """Print the goodness of fit, counting unjudged documents as not relevant."""
    errors = defaultdict(list)
    for run, topic in product(runs, grades):
        ranking = run.ranking(topic)
        complete = dict.fromkeys(ranking.documents, 0) | grades[topic]
        scored = ScoredList.of(ranking, complete, 1)
        if scored.find_unfittable_reason() or scored.relevant.sum() < 10:
            continue
        score_fit, x = fit_scores(ranking, complete), scored.scale(scored.scores)
        for name, model in MODELS.items():
            fitted, fit = model.fit(scored, *fit_curves([scored])), score_fit.fits[name]
            tails = np.array(fitted.survivals(x)) / np.array(fitted.survivals(np.array([1e-9])))
            precision = np.interp(score_fit.judged_recall, fit.recall[::-1], fit.precision[::-1])
            curve_error = np.sqrt(np.mean((precision - score_fit.judged_precision) ** 2))
            classes = (
                compute_ks_distance(tails[0], scored.relevant),
                compute_ks_distance(tails[1], ~scored.relevant),
            )
            errors[name].append((*classes, curve_error))
    print("| Model | Lists | KS, relevant | KS, not relevant | RMSE of precision |")
    print("|---" * 5 + "|")
    for name, rows in errors.items():
        print(f"| {name} | {len(rows)} |" + "".join(f" {v:.3f} |" for v in np.mean(rows, axis=0)))


def compute_ks_distance(tail: Floats, members: np.ndarray) -> float:
    """Compute the Kolmogorov-Smirnov distance between fitted and empirical survival functions."""
    empirical = (np.arange(members.sum()) + 0.5) / members.sum()
    return float(abs(tail[members] - empirical).max() + 0.5 / members.sum())


def report_calibration(grades: ByPair[int], runs: list[Run]) -> None:
    """Print the calibration, training on part of each list's top 100 and testing on the rest."""
    rng, pairs = np.random.default_rng(0), defaultdict(list)
    for run, count in product(runs, SHOWN):
        shown = {}
        for topic in run.topics if count else ():
            top = rng.permutation(run.ranking(topic).documents[:DEFAULT_DEPTH])[:count]
            shown[topic] = {d: grades[topic][d] for d in top if d in grades[topic]}
        for model in (BY_RANK, *MODELS):
            calibrated = calibrate_run(run, shown, model=model)
            pairs[model, count] += [
                (probability, grades[topic][document] > 0)
                for topic in run.topics
                for document, probability in list_top(calibrated, topic)
                if document in grades[topic] and document not in shown.get(topic, ())
            ]
    print("\n| Model |" + "".join(f" {count} judged: Brier / ECE |" for count in SHOWN))
    print("|---" * (1 + len(SHOWN)) + "|")
    for model in (BY_RANK, *MODELS):
        print(f"| {model} |" + "".join(f" {score_calibration(pairs[model, n])} |" for n in SHOWN))
    base = np.mean(pairs[BY_RANK, 0], axis=0)[1]
    print(
        f"\nThe true share of relevant documents, given to each, has Brier {base * (1 - base):.3f}."
    )


def list_top(run: Run, topic: str) -> list[tuple[str, float]]:
    return list(zip(*run.ranking(topic), strict=True))[:DEFAULT_DEPTH]


def score_calibration(pairs: list[tuple[float, bool]]) -> str:
    probability, relevant = np.transpose(pairs)
    gaps = np.bincount((probability * 10).astype(int), probability - relevant)
    return (
        f"{np.mean((probability - relevant) ** 2):.3f} / {abs(gaps).sum() / len(probability):.3f}"
    )


def report_adaptive(collections: Path, every: int) -> None:
    print("| Track | Plain: tau / RMSE | With probabilities: tau / RMSE |\n|---|---|---|")
    for name in HELD_OUT:
        grades, runs = read_collection(collections / name, every)
        runs = runs[:: -(-len(runs) // MAX_RUNS)]
        min_grade = int((collections / name / "min-grade").read_text())
        cells = []
        for labels in (None, fuse_probabilities(runs)):
            track = load_track(Qrels(grades), runs, min_grade=min_grade, machine_labels=labels)
            trials = product((8, 16, 32), range(2))
            accuracies = [simulate(track, "adaptive", b, seed=s).accuracy() for b, s in trials]
            tau, _, rmse, *_ = np.mean(accuracies, axis=0)
            cells.append(f"{tau:.3f} / {rmse:.3f}")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def fuse_probabilities(runs: list[Run]) -> ByPair[float]:
    """Compute the log-odds of each document's mean probability over runs, with no judgments."""
    means: ByPair[float] = defaultdict(lambda: defaultdict(float))
    for run in runs:
        calibrated = calibrate_run(run, {}, model="inferred")
        for topic in run.topics:
            for document, probability in list_top(calibrated, topic):
                means[topic][document] += probability / len(runs)
    return {t: {d: logit(mean) for d, mean in by.items()} for t, by in means.items()}


@click.command()
@click.option("--collections", type=Folder, envvar="QRELAY_COLLECTIONS", required=True)
@click.option("--every", default=2, help="Use every Nth topic.")
@click.option("--adaptive", is_flag=True, help="Try the probabilities as machine labels instead.")
def main(collections: Path, every: int, adaptive: bool) -> None:
    if adaptive:
        report_adaptive(collections, every)
    else:
        grades, runs = read_collection(collections / "robust03", every)
        report_fit(grades, runs)
        report_calibration(grades, runs)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
