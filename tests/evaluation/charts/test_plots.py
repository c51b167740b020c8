import numpy as np
import pytest

from evaluation.charts.chart import Axis, Chart, Series
from evaluation.charts.pairs import PairsPlot
from evaluation.charts.plot import Scale


@pytest.mark.parametrize(
    ("values", "is_log", "labels"),
    [
        ([0.13, 0.58], False, "0.1 0.2 0.3 0.4 0.5 0.6"),
        ([0, 0], False, "0 0.02 0.04 0.06 0.08 0.1"),
        ([-3, 4], False, "-4 -2 0 2 4"),
        ([1, 54], True, "1 2 5 10 20 50 100"),
        ([1, 1000], True, "1 10 100 1,000"),
        ([1, 1], True, "1 2"),
    ],
)
def test_a_scale_covers_its_values_with_round_numbers(values, is_log, labels):
    ticks = Scale.covering(values, is_log=is_log).ticks()

    assert [tick.label for tick in ticks] == labels.split()
    assert (ticks[0].offset, ticks[-1].offset) == (0, 100)


def test_larger_values_are_drawn_higher_and_further_right():
    chart = Chart("c", "C", Axis("x"), Axis("y"), [Series("", [0, 3, 6], [0, 1, 5])])

    assert chart.shapes[0].path == "M0.0 100.0L50.0 80.0L100.0 0.0"


def test_each_pair_is_drawn_once_in_the_shade_of_its_probability():
    probabilities = np.array([[0.5, 0.97, 1.0], [0.03, 0.5, 0.6], [0.0, 0.4, 0.5]])
    plot = PairsPlot("p", "P", "abc", probabilities)

    assert [path for _, path, _ in plot.layers] == ["M2 1h1v1h-1z", "", "M1 0h2v1h-2z"]
    assert [label.text for label in plot.cell_labels] == ["97", "99", "60"]


@pytest.mark.parametrize(("label", "rows"), [("Spent", 1), ("Exponential and Gaussian", 2)])
def test_long_legend_labels_get_a_row_each(label, rows):
    chart = Chart("c", "C", Axis("x"), Axis("y"), [Series(label, [0], [0])] * 2)

    assert len({entry.y for entry in chart.legend}) == rows
