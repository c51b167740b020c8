"""The constants fitted without each track, so that a benchmark can test on unseen data."""

from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from qrelay.parameters import FITTED, ParameterFile

# Written by `python -m benchmarks.fit_parameters`.
FOLDS_FILE = Path(__file__).with_name("folds.json")


def fitted_without(track: str) -> ParameterFile:
    """Look up a track's fold. A track with no fold had no part in the library's own constants."""
    return _read_folds().get(track, FITTED)


@cache
def _read_folds() -> dict[str, ParameterFile]:
    return TypeAdapter(dict[str, ParameterFile]).validate_json(FOLDS_FILE.read_bytes())
