"""How well machine labels agree with people's grades."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState

MAX_BANDS = 6


class LabelBand(NamedTuple):
    """The judged documents whose machine label lies from `low` to `high`, both included."""

    low: float
    high: float
    judged: int
    relevant: int
    mean_grade: float


class MachineAgreement(NamedTuple):
    """The agreement between machine labels and people's grades.

    It is biased low, since strategies pick the documents that are hard to predict.
    """

    compared: int
    # The probability that a relevant document has a higher label than one that is not: 0.5 is
    # useless, less is reversed. None until people have found both kinds.
    auc: float | None
    bands: tuple[LabelBand, ...]


def machine_agreement(topics: Sequence[TopicState]) -> MachineAgreement | None:
    """Measure the agreement, or give None until some document has both a label and a grade."""
    rows = [
        np.stack([topic.machine_labels, topic.grades, topic.relevant])[
            :, topic.judged & np.isfinite(topic.machine_labels)
        ]
        for topic in topics
        if topic.machine_labels is not None
    ]
    if not any(row.size for row in rows):
        return None
    labels, grades, relevant = np.hstack(rows)
    bands = tuple(
        LabelBand(
            low=float(labels[inside].min()),
            high=float(labels[inside].max()),
            judged=int(inside.sum()),
            relevant=int(relevant[inside].sum()),
            mean_grade=float(grades[inside].mean()),
        )
        for inside in _split_into_bands(labels)
    )
    return MachineAgreement(len(labels), _auc(labels[relevant == 1], labels[relevant == 0]), bands)


def _split_into_bands(labels: NDArray[np.float64]) -> list[NDArray[np.bool_]]:
    """Make a band for each label if they are few, as grades are, or else quantile bands."""
    edges = np.unique(labels)
    if len(edges) > MAX_BANDS:
        edges = np.quantile(labels, np.arange(MAX_BANDS) / MAX_BANDS)
    band = np.searchsorted(edges, labels, side="right")
    return [band == number for number in np.unique(band)]


def _auc(relevant: NDArray[np.float64], others: NDArray[np.float64]) -> float | None:
    if not (len(relevant) and len(others)):
        return None
    others = np.sort(others)
    doubled_ranks = np.searchsorted(others, relevant, "left") + np.searchsorted(
        others, relevant, "right"
    )
    return float(doubled_ranks.mean() / (2 * len(others)))
