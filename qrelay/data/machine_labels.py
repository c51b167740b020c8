"""Machine labels, which the relevance model uses as a feature and never as judgments."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.data.topics import respell_topics
from qrelay.errors import InputError


def attach_labels(
    topics: Sequence[TopicState], labels: Mapping[str, Mapping[str, float]]
) -> list[TopicState]:
    labels = respell_topics(labels, [topic.topic for topic in topics])
    columns = [
        np.array([labels.get(topic.topic, {}).get(d, np.nan) for d in topic.pool.documents], float)
        for topic in topics
    ]
    if all(np.isnan(column).all() for column in columns):
        raise InputError("The machine labels name no pooled document. Make the ids agree.")
    return [replace(t, machine_labels=column) for t, column in zip(topics, columns, strict=True)]
