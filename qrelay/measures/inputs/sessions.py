"""One topic's session judgments, and the names of a session's lists."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import SESSION_LIST
from qrelay.errors import InputError


class SessionTopic(NamedTuple):
    """The grades for the first query and for the reformulation, each as draws by documents."""

    first: NDArray[np.integer]
    second: NDArray[np.integer]


def parse_list_name(run_name: str) -> tuple[str, int]:
    """Split a run's name into its system and the number of its list."""
    if not (match := SESSION_LIST.fullmatch(run_name)):
        raise InputError(
            f"Which list of a session is the run {run_name}? "
            "End its tag or its file's name in .RL1, .RL2 or .RL3."
        )
    return match["system"], int(match["list"])


def find_first_list(run_name: str, run_names: Iterable[str]) -> str:
    """Find the name of the RL1 of this run's system."""
    system, _ = parse_list_name(run_name)
    for name in run_names:
        if parse_list_name(name) == (system, 1):
            return name
    raise InputError(f"Session nDCG of {run_name} needs the run {system}.RL1 too. Add it.")
