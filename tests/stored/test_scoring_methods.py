"""Each scoring-method folder has invented releases, some runs, and the scores that they must keep.

If a change to a formula fails this test, releases that people have published would score
differently. Keep the old formula for them, raise `SCORING_METHOD`, and add a folder.
"""

import csv
from pathlib import Path

import pytest

import qrelay
from qrelay.releases.schema import SCORING_METHOD

STORED = Path(__file__).parent


@pytest.mark.parametrize("kind", ["ad-hoc", "diversity", "session"])
@pytest.mark.parametrize("method", range(1, SCORING_METHOD + 1))
def test_a_stored_release_gives_the_same_scores(method, kind):
    folder = STORED / f"scoring-method-{method}" / kind
    _, *rows = csv.reader((folder / "expected.csv").read_text().splitlines())
    expected = {(run, measure): list(map(float, numbers)) for run, measure, *numbers in rows}

    results = qrelay.evaluate(folder / "release.zip", folder / "runs", {m for _, m in expected})

    assert {(run, m) for run, means in results.means.items() for m in means} == expected.keys()
    for (run, measure), numbers in expected.items():
        found = [results.means[run][measure], *results.intervals[run][measure]]
        assert found == pytest.approx(numbers, abs=1e-4), (run, measure)
