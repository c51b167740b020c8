"""How well machine labels agree with people's grades."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState

MOST_BANDS = 6


class Band(NamedTuple):
    """The judged documents whose machine label lies from `low` to `high`, both included."""

    low: float
    high: float
    judged: int
    relevant: int
    mean_grade: float


class MachineAgreement(NamedTuple):
    """Measured on judged documents, which strategies pick for being hard: it errs low."""

    compared: int
    # The chance that a relevant document has a higher label than one that is not: 0.5 is
    # useless, less is reversed. None until people have found both kinds.
    auc: float | None
    bands: tuple[Band, ...]


def machine_agreement(topics: Sequence[TopicState]) -> MachineAgreement | None:
    """None until some document has both a machine label and a person's grade."""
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
        Band(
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
    """A band for each label if they are few, as grades are; else bands of about equal size."""
    edges = np.unique(labels)
    if len(edges) > MOST_BANDS:
        edges = np.quantile(labels, np.arange(MOST_BANDS) / MOST_BANDS)
    band = np.searchsorted(edges, labels, side="right")
    return [band == number for number in np.unique(band)]


def _auc(relevant: NDArray[np.float64], others: NDArray[np.float64]) -> float | None:
    if not (len(relevant) and len(others)):
        return None
    others = np.sort(others)
    beaten = np.searchsorted(others, relevant, "left") + np.searchsorted(others, relevant, "right")
    return float(beaten.mean() / (2 * len(others)))
