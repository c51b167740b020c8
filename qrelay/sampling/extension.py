"""Extending a stored sample with an independent one, by sequential Poisson sampling."""

from dataclasses import replace

import numpy as np

from qrelay.data.topic_state import TopicState
from qrelay.sampling.draw import cut_buckets
from qrelay.sampling.owed import SPARE_DOCUMENTS
from qrelay.sampling.sample import Extension, Sample


def extend_sample(
    topic: TopicState, sample: Sample, count: int, rng: np.random.Generator
) -> Sample:
    """Give a sample's extension `count` more judgments, and list more documents if it needs them.

    The result is a valid sample as long as `count` does not depend on the topic's grades.
    """
    frame, old = sample.cut_frame(topic.pool), sample.extension
    probabilities = np.empty(len(frame))
    for bucket, weight in zip(*cut_buckets(frame, sample.size + sample.mtc_size), strict=True):
        probabilities[bucket] = weight / len(bucket)

    # All that is known of an unlisted document's rank value is that it exceeds the last listed.
    unlisted = np.setdiff1d(np.arange(len(frame)), old.documents)
    values = rng.uniform(max(old.rank_values, default=0), 1 / old.weigh(probabilities[unlisted]))
    order = np.argsort(values)
    wanted = 2 * (topic.remaining + count) + SPARE_DOCUMENTS
    missing = wanted - topic.unjudged[list(old.documents)].sum()
    order = order[: np.searchsorted(topic.unjudged[unlisted[order]].cumsum(), missing) + 1]

    extension = Extension(
        (*old.documents, *unlisted[order].tolist()),
        (*old.draw_probabilities, *probabilities[unlisted[order]].tolist()),
        (*old.rank_values, *values[order].tolist()),
        old.size + count,
    )
    return replace(sample, extension=extension)
