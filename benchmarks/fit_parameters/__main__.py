"""Fit every constant of qrelay/parameters.json to real tracks, and again without each track.

python -m benchmarks.fit_parameters --collections FOLDER --machine-labels NAME
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
from threadpoolctl import threadpool_limits

from benchmarks.campaigns import KINDS, group_tracks, replay_kinds
from benchmarks.fit_parameters import analysis, new_runs, priors, replays, statap
from benchmarks.fit_parameters.priors import Campaign
from benchmarks.fit_parameters.search import Fold, choose, keep
from benchmarks.folds import FOLDS_FILE
from benchmarks.real_tracks import RealTrack, collections_option, find_baseline_tracks, find_tracks
from qrelay.parameters import (
    PARAMETER_FILE,
    AdaptiveParameters,
    AnalysisParameters,
    ErrorProfile,
    ParameterFile,
    Parameters,
    Prior,
    StatAPParameters,
)

# The candidates for each constant that is chosen from a grid. The search starts at the middle one.
SHAPE_GRID = {
    "rank_offset": (6.0, 12.0, 24.0),
    "norm_exponent": (0.5, 0.65, 0.8),
    "kernel_decay": (3.5, 7.0, 14.0),
}
MODERATIONS = (0.3, 0.45, 0.6)
PICK_GRID = {"common_error_tolerance": (0.06, 0.12, 0.24), "indirect_discount": (0.3, 0.6, 0.9)}
# A fold starts from the fit to all tracks, and so takes fewer steps.
STEPS, FOLD_STEPS, ADAPTING_STEPS, LABEL_STEPS = 10, 4, 2, 6
INTERVAL_DRAWS = 3

Fits = dict[Fold, ParameterFile]
Update = Callable[[Sequence[Campaign], Parameters], Parameters]


def make_start() -> ParameterFile:
    """Make the values from which the fit starts, which owe nothing to an earlier fit."""
    vague = Prior(mean=0, campaign_sd=1, topic_sd=0.5)
    unknown = ErrorProfile(relative_variance=1, bias_fraction=0)
    fields = Parameters.model_fields
    values: dict[str, Any] = {
        name: vague if field.annotation is Prior else 0.5 for name, field in fields.items()
    }
    values |= {name: grid[1] for name, grid in SHAPE_GRID.items()} | {"inflation": 1.2}
    return ParameterFile(
        relevance=Parameters(**values),
        adaptive=AdaptiveParameters(**{name: grid[1] for name, grid in PICK_GRID.items()}),
        statap=StatAPParameters(bias_if_drawn=0, bias_if_certain=0),
        analysis=AnalysisParameters(
            model_error=unknown, sampling_error=unknown, scale_median=1, scale_sigma=0
        ),
    )


def fit_priors(tracks: Sequence[RealTrack]) -> Fits:
    sampled = [(track.name, each) for track in tracks for each in priors.sample_campaigns(track)]
    start = make_start()
    common = _iterate(priors.update_priors, keep(sampled, None), start.relevance, STEPS)
    losses = {name: _try_values(sampled, common, name) for name in SHAPE_GRID}
    fits = {}
    for fold in [None, *(track.name for track in tracks)]:
        shaped = common.replace(**{name: choose(each, fold) for name, each in losses.items()})
        fitted = _iterate(priors.update_priors, keep(sampled, fold), shaped, FOLD_STEPS)
        fits[fold] = start.replace(relevance=fitted)
    return fits


def fit_labels(fits: Fits, tracks: Sequence[RealTrack], labels: str) -> None:
    sampled = [(t.name, each) for t in tracks for each in priors.sample_campaigns(t, labels)]
    found = {}
    for fold in [None, *(track.name for track in tracks)]:
        kept = keep(sampled, fold)
        fitted = _iterate(priors.update_label_priors, kept, fits[fold].relevance, LABEL_STEPS)
        found[fold] = fitted.replace(label_takeover=priors.measure_takeover(kept, fitted))
    for fold, fit in fits.items():
        values = {name: v for name, v in found.get(fold, found[None]) if name.startswith("label_")}
        fits[fold] = fit.replace(relevance=fit.relevance.replace(**values))


def fit_picks(fits: Fits, tracks: Sequence[RealTrack]) -> None:
    start = fits[None].adaptive
    settings = {
        name: {value: start.replace(**{name: value}) for value in grid}
        for name, grid in PICK_GRID.items()
    }
    losses = {
        setting: [
            (track.name, replays.measure_picks(track, fits[track.name].replace(adaptive=setting)))
            for track in tracks
        ]
        for setting in {setting for by in settings.values() for setting in by.values()}
    }
    for fold, fit in fits.items():
        chosen = {
            name: choose({value: losses[setting] for value, setting in by.items()}, fold)
            for name, by in settings.items()
        }
        fits[fold] = fit.replace(adaptive=start.replace(**chosen))


def fit_intervals(fits: Fits, groups: dict[str, list[RealTrack]]) -> None:
    """Choose the moderation and the inflations. Each track is replayed with its own fold's fit."""
    replayed = [
        (track.name, campaign)
        for group, tracks in groups.items()
        for track in tracks
        for campaign in replay_kinds(track, group, fits[track.name], KINDS, INTERVAL_DRAWS)
    ]
    errors = {
        value: [
            (name, replays.measure_errors(each, fits[name].relevance.replace(moderation=value)))
            for name, each in replayed
        ]
        for value in MODERATIONS
    }
    losses = {value: replays.summarise_errors(found) for value, found in errors.items()}
    for fold, fit in fits.items():
        moderated = fit.relevance.replace(moderation=(value := choose(losses, fold)))
        fits[fold] = fit.replace(
            relevance=replays.fit_inflation(keep(errors[value], fold), moderated)
        )


def fit_new_runs(fits: Fits, tracks: Sequence[RealTrack]) -> None:
    errors = [
        (track.name, each)
        for track in tracks
        if len(track.runs) >= 2 * new_runs.NEW_RUNS
        for each in new_runs.measure_errors(track, fits[None].relevance)
    ]
    for fold, fit in fits.items():
        fits[fold] = fit.replace(relevance=new_runs.fit_new_runs(keep(errors, fold), fit.relevance))


def fit_statap(fits: Fits, tracks: Sequence[RealTrack]) -> None:
    rows = [(track.name, row) for track in tracks for row in statap.measure_intervals(track)]
    for fold, fit in fits.items():
        fits[fold] = fit.replace(statap=statap.fit_statap(keep(rows, fold)))


def fit_analysis(fits: Fits, tracks: Sequence[RealTrack]) -> None:
    errors = [(t.name, each) for t in tracks for each in analysis.measure_errors(t, fits[t.name])]
    for fold, fit in fits.items():
        fits[fold] = fit.replace(analysis=analysis.fit_analysis(keep(errors, fold)))


def write_fits(fits: Fits) -> None:
    """Write the library's parameter file, and the folds with a line each."""
    rounded = {
        fold: json.loads(fit.model_dump_json(), parse_float=lambda text: round(float(text), 3))
        for fold, fit in fits.items()
    }
    PARAMETER_FILE.write_text(json.dumps(rounded.pop(None), indent=2) + "\n")
    lines = (f"{json.dumps(fold)}: {json.dumps(fit)}" for fold, fit in rounded.items())
    FOLDS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def _iterate(
    update: Update, campaigns: Sequence[Campaign], parameters: Parameters, steps: int
) -> Parameters:
    for _ in range(steps):
        parameters = update(campaigns, parameters)
    return parameters


def _try_values(
    sampled: Sequence[tuple[str, Campaign]], start: Parameters, name: str
) -> dict[float, list[tuple[str, float]]]:
    """Measure each campaign's log loss at each value, once the priors have adapted to it."""
    losses = {}
    for value in SHAPE_GRID[name]:
        changed = start.replace(**{name: value})
        adapted = _iterate(priors.update_priors, keep(sampled, None), changed, ADAPTING_STEPS)
        losses[value] = [(track, priors.measure_log_loss(each, adapted)) for track, each in sampled]
    return losses


@click.command()
@collections_option
@click.option("--machine-labels", "labels", required=True, help="A reliable judge's file.")
def main(collections: Path, labels: str) -> None:
    tracks = find_tracks(collections)
    fits = fit_priors(tracks + find_baseline_tracks(collections))
    fit_labels(fits, find_tracks(collections, f"machine-labels/{labels}"), labels)
    fit_picks(fits, tracks)
    fit_intervals(fits, group_tracks(collections))
    fit_new_runs(fits, tracks)
    fit_statap(fits, tracks)
    fit_analysis(fits, tracks)
    write_fits(fits)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
