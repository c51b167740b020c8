"""`qrelay simulate`: replay a campaign on a judged track."""

import json
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

import click
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from qrelay import simulation
from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH
from qrelay.estimators import ESTIMATORS
from qrelay.formats import read_machine_labels, read_runs
from qrelay.formats.io.mapping import FieldMapping
from qrelay.measures import parse_measure
from qrelay.strategies import DEFAULT_STRATEGY, STRATEGIES
from qrelay.wording import count_of
from qrelay_site.cli.judgments import read_judgments
from qrelay_site.cli.options import (
    EXISTING_PATH,
    CommaSeparated,
    json_option,
    min_grade_option,
    qrels_fields_option,
    run_fields_option,
)
from qrelay_site.cli.sources import QRELS_FILE, RUNS_FILE

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def check_plot(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse an unusable plot file before the replay begins."""
    if path and path.suffix.lower() not in PLOT_SUFFIXES:
        raise click.BadParameter(f"end the name with one of {', '.join(PLOT_SUFFIXES)}.")
    if path and not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {path.parent}.")
    return path


@click.command()
@click.argument("qrels", type=QRELS_FILE)
@click.argument("runs", type=RUNS_FILE, nargs=-1, required=True)
@click.option(
    "--strategy",
    "strategies",
    type=CommaSeparated(click.Choice(STRATEGIES)),
    default=DEFAULT_STRATEGY,
    show_default=True,
    help=f"One or more of {', '.join(STRATEGIES)}, with commas between.",
)
@click.option(
    "--budget",
    "budgets",
    type=CommaSeparated(click.IntRange(min=1)),
    required=True,
    help="Judgments per topic, such as 8,16,32.",
)
@click.option(
    "-m",
    "--measure",
    default="AP",
    show_default=True,
    help="Aims the picks and scores the runs: AP, nDCG@k, P@k, RR, Success@k, R@k, ERR or RBP.",
)
@min_grade_option
@click.option(
    "--depth",
    type=click.IntRange(1, DEEPEST_RANK),
    default=DEFAULT_DEPTH,
    show_default=True,
    help="Pool depth.",
)
@click.option("--estimator", type=click.Choice(ESTIMATORS), help="[default: the strategy's own]")
@click.option("--machine-labels", type=EXISTING_PATH, help="A model's grades or scores.")
@click.option(
    "--hold-out",
    type=CommaSeparated(click.STRING),
    help="Names of runs that are scored, but take no part in selection.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    callback=check_plot,
    help="Draw the results in this PNG, SVG or PDF file.",
)
@click.option("--trace", is_flag=True, help="List what was judged, in order.")
@qrels_fields_option
@run_fields_option
@json_option
def simulate(
    qrels: Path,
    runs: tuple[Path, ...],
    strategies: list[str],
    budgets: list[int],
    measure: str,
    min_grade: int,
    depth: int,
    estimator: str | None,
    machine_labels: Path | None,
    hold_out: list[str] | None,
    seed: int,
    plot: Path | None,
    trace: bool,
    qrels_fields: FieldMapping | None,
    run_fields: FieldMapping | None,
    as_json: bool,
) -> None:
    """Replay a campaign on a judged track, with QRELS as the assessor.

    Says how near each strategy and budget comes to the scores with the whole pool judged.
    """
    parsed = parse_measure(measure)
    measure = str(parsed.without_min_grade())
    track = simulation.load_track(
        read_judgments(qrels, qrels_fields),
        read_runs(runs, run_fields),
        min_grade=parsed.rel or min_grade,
        depth=depth,
        machine_labels=read_machine_labels(machine_labels) if machine_labels else None,
        held_out=hold_out or (),
    )
    trials = list(product(strategies, budgets))
    progress = tqdm(total=len(trials) * len(track.topics), unit="topic", disable=None, leave=False)
    # The matrices are small, and threads only slow them down.
    with progress, threadpool_limits(1):
        outcomes = [
            simulation.simulate(
                track,
                *trial,
                measure=measure,
                estimator=estimator,
                seed=seed,
                on_topic=progress.update,
            )
            for trial in trials
        ]
    if as_json:
        results = [outcome.to_json(track, trace=trace) for outcome in outcomes]
        click.echo(json.dumps({"measure": str(parsed), "results": results}))
    else:
        click.echo("\n".join(report(track, outcomes, str(parsed), trace)))
    if plot:
        from qrelay.simulation.plot import plot_outcomes

        plot_outcomes(outcomes, str(parsed)).savefig(plot)


def report(
    track: simulation.Track, outcomes: Sequence[simulation.Outcome], measure: str, trace: bool
) -> Iterator[str]:
    pooled = sum(len(topic.pool) for topic in track.topics)
    yield (
        f"{measure} of {count_of(len(track.run_names), 'run')} on "
        f"{count_of(track.topic_count, 'topic')}, against all {pooled:,} pooled documents judged"
    )
    yield from tabulate(outcomes, slice(None))
    if track.held_out:
        yield f"\nHeld out: {', '.join(track.run_names[-track.held_out :])}"
        yield from tabulate(outcomes, slice(-track.held_out, None))
    for outcome in outcomes if trace else ():
        yield f"\nJudged by {outcome.strategy} at {outcome.budget}:"
        yield from map(" ".join, outcome.judged)


def tabulate(outcomes: Sequence[simulation.Outcome], runs: slice) -> Iterator[str]:
    row = "{:<14}{:<10}{:>6}{:>11}{:>7}{:>8}{:>8}{:>9}{:>10}{:>10}".format
    yield row(
        "strategy",
        "estimator",
        "budget",
        "judgments",
        "tau",
        "tau_AP",
        "RMSE",
        "bias",
        "coverage",
        "interval",
    )
    for outcome in outcomes:
        tau, tau_ap, rmse, bias, coverage, half_width = outcome.accuracy(runs)
        yield row(
            *(outcome.strategy, outcome.estimator, outcome.budget, f"{len(outcome.judged):,}"),
            *("-" if value is None else f"{value:.3f}" for value in (tau, tau_ap)),
            *(f"{rmse:.4f}", f"{bias:+z.4f}", f"{coverage:.0%}", f"±{half_width:.4f}"),
        )
