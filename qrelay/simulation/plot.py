"""Accuracy against budget, as a figure."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from qrelay.simulation.outcome import Outcome

PANELS = {
    "tau": "Kendall's tau with the full ranking",
    "rmse": "RMSE of {measure}",
    "coverage": "Coverage of 95% intervals",
}
MARKERS = "osD^vP"


def plot_outcomes(outcomes: Sequence[Outcome], measure: str) -> Figure:
    figure = Figure(figsize=(11, 3.8), dpi=150, layout="constrained")
    budgets = sorted({outcome.budget for outcome in outcomes})
    strategies = list(dict.fromkeys(outcome.strategy for outcome in outcomes))
    panels = figure.subplots(1, len(PANELS))
    for axes, (field, title) in zip(panels, PANELS.items(), strict=True):
        for number, strategy in enumerate(strategies):
            points = sorted(
                (outcome.budget, getattr(outcome.accuracy(), field))
                for outcome in outcomes
                if outcome.strategy == strategy
            )
            marker = MARKERS[number % len(MARKERS)]
            axes.plot(*zip(*points, strict=True), marker=marker, label=strategy)
        axes.set(title=title.format(measure=measure), xlabel="Judgments per topic", xscale="log")
        axes.set_xticks(budgets, map(str, budgets))
        axes.minorticks_off()
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    panels[1].set_ylim(bottom=0)
    panels[2].set_ylim(0, 1.03)
    panels[2].axhline(0.95, color="grey", linestyle=":")
    figure.legend(handles=panels[0].lines, loc="outside lower center", ncols=5, frameon=False)
    return figure
