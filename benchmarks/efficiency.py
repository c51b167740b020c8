"""How many judgments the adaptive strategy saves, in replays of real tracks.

python -m benchmarks.efficiency [--wide] [--machine-labels NAME] [--draws N] [--plot FILE]
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.campaigns import replay_top_up
from benchmarks.folds import fitted_without
from benchmarks.real_tracks import collections_option, find_tracks, wide_option
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState
from qrelay.estimators import ESTIMATORS
from qrelay.estimators.model import estimate_from
from qrelay.parameters import ParameterFile
from qrelay.relevance import fit_relevance
from qrelay.simulation import Outcome, Track, replay, simulate
from qrelay.simulation.outcome import Accuracy
from qrelay.strategies import STRATEGIES
from qrelay.strategies.adaptive import Adaptive

BUDGETS = (8, 16, 32, 64)
# The others go further, to show when they catch up.
LONG_BUDGETS = (*BUDGETS, 128, 256)
ADAPTIVE, TOPPED_UP = "adaptive", "adaptive, half as a top-up"
# By title: a strategy whose picks do not depend on the budget, and an estimator.
NESTED = {
    "MTC, qrelay's model": ("mtc", "model"),
    "MTC, unjudged as 0": ("mtc", "judged"),
    "depth, qrelay's model": ("depth", "model"),
    "depth, unjudged as 0": ("depth", "judged"),
}

# For each method and budget.
Table = dict[str, dict[int, Accuracy]]


def compare(
    track: Track, parameters: ParameterFile, measure: str, seed: int
) -> Iterator[tuple[str, Outcome]]:
    truth = ESTIMATORS["judged"].estimate(track.topics, measure).value

    def score(topics: list[TopicState], strategy: str, budget: int, estimator: str) -> Outcome:
        if estimator == "model":
            found = estimate_from(fit_relevance(topics, parameters.relevance), measure)
        else:
            found = ESTIMATORS[estimator].estimate(topics, measure)
        return Outcome(strategy, budget, estimator, found.value, found.low, found.high, truth, [])

    adaptive = Adaptive(parameters)
    for budget in (BUDGETS[0] // 2, *BUDGETS):
        topics = replay(track, adaptive, budget, measure=measure, seed=seed)
        yield ADAPTIVE, score(topics, ADAPTIVE, budget, "model")
        if 2 * budget in BUDGETS:
            count = 2 * budget * len(topics) - sum(len(topic.asked) for topic in topics)
            topics = replay_top_up(track, adaptive, topics, count, measure)
            yield TOPPED_UP, score(topics, ADAPTIVE, 2 * budget, "model")
    for budget in LONG_BUDGETS:
        yield "statAP", simulate(track, "statap", budget, measure=measure, seed=seed)
    longest = {name: replay(track, STRATEGIES[name], LONG_BUDGETS[-1]) for name in ("mtc", "depth")}
    for title, (strategy, estimator) in NESTED.items():
        for budget in LONG_BUDGETS:
            topics = [stop_at(topic, budget) for topic in longest[strategy]]
            yield title, score(topics, strategy, budget, estimator)


def stop_at(topic: TopicState, budget: int) -> TopicState:
    grades = topic.grades.copy()
    grades[list(topic.asked[budget:])] = UNJUDGED
    return replace(topic, grades=grades, asked=topic.asked[:budget])


def measure_saving(table: Table, title: str) -> float:
    """Compute the factor in judgments to match adaptive's tau, as a geometric mean over budgets."""
    reached = np.maximum.accumulate([table[title][budget].tau for budget in LONG_BUDGETS])
    goals = [table[ADAPTIVE][budget].tau for budget in BUDGETS]
    return float(np.exp(np.mean(np.interp(goals, reached, np.log(LONG_BUDGETS)) - np.log(BUDGETS))))


def print_table(table: Table) -> None:
    print("| Method |", *(f"{budget} |" for budget in BUDGETS), "Judgments for the same tau |")
    print("|---" * (len(BUDGETS) + 2) + "|")
    for title, row in table.items():
        cells = (f"{row[b].tau:.3f} / {row[b].rmse:.3f} / {row[b].coverage:.0%} |" for b in BUDGETS)
        is_peer = title not in (ADAPTIVE, TOPPED_UP)
        print(f"| {title} |", *cells, f"{measure_saving(table, title):.1f}× |" if is_peer else "|")


def plot_table(table: Table, measure: str) -> Figure:
    figure = Figure(figsize=(10, 4.2), dpi=110, layout="constrained")
    panels = {"tau": "Kendall's tau with the fully judged ranking", "rmse": f"RMSE of {measure}"}
    for axes, (field, heading) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        for (title, row), marker in zip(table.items(), "oXsD^vP", strict=True):
            values = [getattr(accuracy, field) for accuracy in row.values()]
            width = 3 if title == ADAPTIVE else 1
            axes.plot(list(row), values, marker=marker, linewidth=width, label=title)
        axes.set(title=heading, xlabel="Judgments per topic", xscale="log")
        axes.set_xticks(LONG_BUDGETS, map(str, LONG_BUDGETS))
        axes.minorticks_off()
        axes.grid(alpha=0.25)
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=3, frameon=False)
    return figure


@click.command()
@collections_option
@wide_option
@click.option("--machine-labels", "labels", help="A file in each track's machine-labels/.")
@click.option("--measure", default="AP")
@click.option("--draws", default=1, help="Random choices of each track's runs and topics.")
@click.option("--plot", type=click.Path(dir_okay=False, path_type=Path))
def main(
    collections: Path, wide: bool, labels: str | None, measure: str, draws: int, plot: Path | None
) -> None:
    """Cells are Kendall's tau / RMSE / share of 95% intervals that hold the truth."""
    found: dict[str, dict[int, list[Accuracy]]] = defaultdict(lambda: defaultdict(list))
    for real in find_tracks(collections, "machine-labels" if labels else "runs"):
        for seed in range(draws):
            rng = np.random.default_rng(seed)
            track = real.lay_out(real.draw_runs(rng), rng, wide=wide, labels=labels)
            for title, outcome in compare(track, fitted_without(real.name), measure, seed):
                found[title][outcome.budget].append(outcome.accuracy())
    table = {
        title: {budget: Accuracy(*np.mean(each, axis=0)) for budget, each in row.items()}
        for title, row in found.items()
    }
    print_table(table)
    if plot:
        plot_table(table, measure).savefig(plot)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
