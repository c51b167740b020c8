"""Read the columns in which prels and probabilities state their campaign's design."""

import numpy as np

from qrelay.data.qrels import TopicTarget
from qrelay.formats.tables.pairs import Pairs
from qrelay.formats.tables.reader import Columns


def read_targets(pairs: Pairs) -> dict[str, TopicTarget]:
    """Read each topic's target and progress, if the header names both."""
    columns, roles = pairs.columns, pairs.columns.table.roles
    if not {"target", "progress"} <= roles.keys():
        return {}
    targets = columns.parse_floats(roles["target"], "target", "")
    progress = columns.parse_floats(roles["progress"], "progress", "")
    _, first_rows = np.unique(pairs.topic_indices, return_index=True)
    for name, values, invalid, why in [
        ("target", targets, (targets < 1) | (targets % 1 != 0), "not a whole number above 0."),
        ("progress", progress, (progress <= 0) | (progress > 1), "not above 0 and at most 1."),
    ]:
        columns.refuse(invalid, roles[name], name, why)
        differs = values != values[first_rows][pairs.topic_indices]
        columns.refuse(differs, roles[name], name, "unlike on the topic's first line.")
    return {
        topic: TopicTarget(int(targets[row]), float(progress[row]))
        for topic, row in zip(pairs.topics, first_rows, strict=True)
    }


def read_min_grade(columns: Columns) -> int | None:
    """Read the minimum relevant grade, if the header names it."""
    if (index := columns.table.roles.get("min_grade")) is None:
        return None
    grades = np.array(columns.parse_integers(index, "min_grade", ""))
    invalid = (grades < 1) | (grades != grades[0])
    columns.refuse(
        invalid, index, "min_grade", "but it must be above 0, and the same on all lines."
    )
    return int(grades[0])
