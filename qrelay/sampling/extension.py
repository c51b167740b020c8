"""Extending a stored sample, by going on with its draws."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from qrelay.data.topic_state import TopicState
from qrelay.sampling.draw import cut_buckets
from qrelay.sampling.sample import Sample

# Unjudged draws beyond twice the judgments to make, to replace those that cannot be judged.
SPARE_DRAWS = 20


def extend_sample(
    topic: TopicState, sample: Sample, count: int, rng: np.random.Generator
) -> Sample:
    """Give a sample `count` more judgments, and append draws if its spare ones are too few.

    The draws stay one sequence from the same buckets, so the result is a valid sample as long as
    `count` does not depend on the topic's grades.
    """
    buckets, weights = cut_buckets(sample.cut_frame(topic.pool), sample.bucket_size)
    sizes = np.array([len(bucket) for bucket in buckets])
    bucket_of = np.empty(sample.frame_documents, np.intp)
    bucket_of[np.concatenate(buckets)] = np.repeat(np.arange(len(buckets)), sizes)

    documents = list(sample.documents)
    undrawn = set(np.flatnonzero(topic.unjudged[: sample.frame_documents]).tolist())
    allowed_undrawn = max(0, len(undrawn) - 2 * (topic.remaining + count) - SPARE_DRAWS)
    undrawn -= set(documents)
    draws = _continue_draws(sample, buckets, weights, rng)
    while len(undrawn) > allowed_undrawn:
        documents.append(next(draws))
        undrawn.discard(documents[-1])

    appended = (weights / sizes)[bucket_of[documents[len(sample.documents) :]]]
    return replace(
        sample,
        documents=tuple(documents),
        draw_probabilities=(*sample.draw_probabilities, *appended.tolist()),
        size=sample.size + count,
        extension=sample.extension + count,
        bucket_sizes=tuple(sizes[bucket_of[documents]].tolist()),
    )


def _continue_draws(
    sample: Sample,
    buckets: list[NDArray[np.intp]],
    weights: NDArray[np.float64],
    rng: np.random.Generator,
) -> Iterator[int]:
    """Yield further draws without end. A bucket that is used up repeats a document, at no cost."""
    is_drawn = np.zeros(sample.frame_documents, bool)
    is_drawn[list(sample.documents)] = True
    shuffled = [chain(rng.permutation(b[~is_drawn[b]]), repeat(b[0])) for b in buckets]
    while True:
        for bucket in rng.choice(len(buckets), sample.frame_documents, p=weights):
            yield int(next(shuffled[bucket]))
