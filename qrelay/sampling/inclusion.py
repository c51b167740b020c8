"""Inclusion probabilities, from a topic's stored sample and its judgments alone."""

from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import SelectionMethod
from qrelay.data.topic_state import TopicState
from qrelay.sampling.sample import Sample

_NO_DRAWS = np.zeros(0, np.intp)


class Inclusion(NamedTuple):
    """Each pooled document's inclusion probability and `SelectionMethod`."""

    # 0 if the document is unjudged, or statAP cannot use its judgment.
    pi: NDArray[np.float64]
    methods: NDArray[np.int_]
    # The documents that are in the sample at random, and not with certainty, in draw order.
    random: NDArray[np.intp]


class Attribution(NamedTuple):
    """Which of a sampled topic's judgments are MTC's, and which the sample's."""

    # The graded documents that count towards MTC's share.
    mtc_judged: list[int]
    # The certainty units: documents that would have a grade whatever the sample held.
    certain: NDArray[np.bool_]
    draws_used: int
    # Positions in the sample of the draws that gave a grade and are not certainty units.
    random_draws: list[int]
    # How many of those cost a judgment. A duplicate of a judged document costs none.
    judged_draws: int

    @property
    def effective_draws(self) -> float:
        """The factor from a document's draw probability to its inclusion probability.

        That is the number of draws, unless some were skipped as certain or impossible to judge.
        Drawing until n usable documents appear is inverse sampling, which Haldane corrects.
        """
        count = len(self.random_draws)
        draws = self.random_draws[-1] + 1 if count else 0
        return count * (draws - 1) / (count - 1) if count > 1 else draws


def find_inclusion(topic: TopicState) -> Inclusion:
    """Compute the inclusion probability of each judged document.

    A judgment that the sample did not call for, such as an adaptive top-up's, is left out: it was
    chosen in the light of the sample, which already represents the document. A document pooled
    after the draw is outside the sampling frame, and represents only itself.
    """
    methods, pi = np.full(len(topic.pool), SelectionMethod.MTC), topic.judged.astype(float)
    if (sample := topic.sample) is None:
        return Inclusion(pi, methods, _NO_DRAWS) if topic.unjudged.any() else _census(pi, methods)
    attribution, frame = attribute_judgments(topic, sample), sample.frame_documents
    documents = np.array(sample.documents, np.intp)
    drawn = documents[: attribution.draws_used]
    is_certain = attribution.certain[drawn]
    methods[drawn] = np.where(is_certain, SelectionMethod.BOTH, SelectionMethod.STATAP)
    if not topic.unjudged[:frame].any():
        return _census(pi, methods)
    random = documents[attribution.random_draws]
    pi[:frame] = attribution.certain[:frame]
    pi[random] = _compute_inclusion(sample, attribution)
    return Inclusion(pi, methods, random)


def _compute_inclusion(sample: Sample, attribution: Attribution) -> NDArray[np.float64]:
    """Compute each random draw's inclusion probability: the expected share of its bucket drawn.

    That is E[min(N, b)] / b, for a bucket of b documents that came up N times. N is binomial, and
    it takes an extension for N to be likely to pass b.
    """
    draws = attribution.effective_draws
    probabilities = np.array(sample.draw_probabilities)[attribution.random_draws]
    pi = probabilities * draws
    if sample.extension:
        # scipy takes longer to import than most runs take to score.
        from scipy.special import betainc

        sizes = np.array(sample.bucket_sizes)[attribution.random_draws]
        can_run_out = sizes < draws
        b, weights = sizes[can_run_out], np.minimum(probabilities * sizes, 1)[can_run_out]
        pi[can_run_out] *= 1 - betainc(b, draws - b, weights)
        pi[can_run_out] += betainc(b + 1, draws - b, weights)
    return np.minimum(pi, 1)


def is_sample_complete(topic: TopicState) -> bool:
    """Say whether a topic's sample, if it has one, waits for no draw and no pick of MTC's."""
    if (sample := topic.sample) is None:
        return True
    attribution = attribute_judgments(topic, sample)
    has_draws = attribution.judged_draws == sample.size
    has_draws |= attribution.draws_used == len(sample.documents)
    has_picks = len(attribution.mtc_judged) >= sample.mtc_size
    return (has_draws and has_picks) or not topic.unjudged[: sample.frame_documents].any()


def _census(pi: NDArray[np.float64], methods: NDArray[np.int_]) -> Inclusion:
    """Describe a fully judged pool as a sample of everything, even if no draw was needed."""
    if SelectionMethod.STATAP not in methods:
        methods = np.full_like(methods, SelectionMethod.STATAP)
    return Inclusion(pi, methods, _NO_DRAWS)


def attribute_judgments(topic: TopicState, sample: Sample) -> Attribution:
    """Divide a topic's judgments between MTC and the sample.

    A judgment that neither the stored picks nor the draws explain shows that the desk went on
    with no worker. Such judgments count as MTC's. So do the documents that the desk took from
    MTC's reserve, since it would have shown them whether or not they were drawn.
    """
    picks, judged, unjudged = find_judged_picks(topic, sample), topic.judged, topic.unjudged
    attribution = _follow_draws(topic, sample, picks)
    explained = {*picks, *sample.documents[: attribution.draws_used]}
    unexplained = [d for d in topic.asked if d not in explained and judged[d]]
    if not unexplained or len(picks) == sample.mtc_size:
        return attribution
    if from_reserve := [
        d for d in takewhile(lambda d: not unjudged[d], sample.mtc_reserve) if judged[d]
    ]:
        never_drawn = [d for d in unexplained if d not in sample.documents]
        picks = list(dict.fromkeys(picks + from_reserve + never_drawn))
    rest = [d for d in unexplained if d not in picks][: max(0, sample.mtc_size - len(picks))]
    return _follow_draws(topic, sample, picks + rest)


def find_judged_picks(topic: TopicState, sample: Sample) -> list[int]:
    """List MTC's stored picks that assessors graded: the earliest, up to MTC's share."""
    graded = topic.judged & topic.mark_duplicates(topic.asked)
    turns = {document: turn for turn, document in enumerate(topic.asked)}
    picks = [document for document in sample.mtc_picks if graded[document]]
    return sorted(picks, key=lambda document: turns.get(document, -1))[: sample.mtc_size]


def _follow_draws(topic: TopicState, sample: Sample, mtc_judged: list[int]) -> Attribution:
    """Follow the draws until the sample has its judgments, so that later ones cannot extend it."""
    certain = topic.mark_duplicates(mtc_judged)
    certain[list(topic.imported)] = True
    asked, judged, unjudged = set(topic.asked), topic.judged, topic.unjudged
    used, judgments, random, seen = 0, 0, [], set()
    for document in sample.documents:
        if judgments == sample.size or unjudged[document]:
            break
        if judged[document] and not certain[document] and document not in seen:
            random.append(used)
            judgments += document in asked
        seen.add(document)
        used += 1
    return Attribution(mtc_judged, certain & judged, used, random, judgments)
