"""Inclusion probabilities, from a topic's stored sample and its judgments alone."""

from itertools import takewhile
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.qrels import SelectionMethod
from qrelay.data.topic_state import TopicState
from qrelay.sampling.sample import Extension, Sample
from qrelay.sampling.walk import DrawWalk

_NO_DRAWS = np.zeros(0, np.intp)


class Inclusion(NamedTuple):
    """Each pooled document's inclusion probability and `SelectionMethod`."""

    # 0 if the document is unjudged, or statAP cannot use its judgment.
    pi: NDArray[np.float64]
    methods: NDArray[np.int_]
    # The documents that are in the sample at random, and not with certainty, in draw order.
    random: NDArray[np.intp]


class ExtensionUse(NamedTuple):
    """The part of a sample's extension that has been judged."""

    # Positions in the extension of the documents that it added, and how many cost a judgment.
    added: tuple[int, ...] = ()
    judged: int = 0
    # The rank values of the last document that it added, and of the next that it would add.
    last_value: float = 0
    next_value: float = 0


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
    extension: ExtensionUse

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
    drawn = np.array(_list_drawn(sample, attribution), np.intp)
    is_certain = attribution.certain[drawn]
    methods[drawn] = np.where(is_certain, SelectionMethod.BOTH, SelectionMethod.STATAP)
    if not topic.unjudged[:frame].any():
        return _census(pi, methods)
    random, probabilities = _list_random(sample, attribution)
    pi[:frame] = attribution.certain[:frame]
    pi[random] = _combine_samples(probabilities, attribution)
    return Inclusion(pi, methods, random)


def _combine_samples(
    probabilities: NDArray[np.float64], attribution: Attribution
) -> NDArray[np.float64]:
    """Compute each random document's probability of being in the first sample or the extension.

    For an extension of n, a document's rank value must be below the nth of the other documents'.
    """
    use, first = attribution.extension, len(attribution.random_draws)
    thresholds = np.repeat([use.last_value, use.next_value], [first, len(use.added)])
    in_first = np.minimum(probabilities * attribution.effective_draws, 1)
    in_extension = np.minimum(Extension.weigh(probabilities) * thresholds, 1)
    return np.minimum(in_first + (1 - in_first) * in_extension, 1)


def _list_drawn(sample: Sample, attribution: Attribution) -> list[int]:
    added = (sample.extension.documents[position] for position in attribution.extension.added)
    return [*sample.documents[: attribution.draws_used], *added]


def _list_random(
    sample: Sample, attribution: Attribution
) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """List the documents that are in the sample at random, and their draw probabilities."""
    extension = sample.extension
    after = (len(sample.documents) + position for position in attribution.extension.added)
    positions = [*attribution.random_draws, *after]
    return (
        np.array(sample.documents + extension.documents, np.intp)[positions],
        np.array(sample.draw_probabilities + extension.draw_probabilities)[positions],
    )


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
    explained = {*picks, *_list_drawn(sample, attribution)}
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
    certain &= topic.judged
    walk = DrawWalk(topic, certain)
    random, judgments = walk.follow_judged(sample)
    is_complete = judgments == sample.size
    used = max(random, default=-1) + 1 if is_complete else walk.find_next(sample)
    extension = ExtensionUse()
    if sample.extension.size and (is_complete or used == len(sample.documents)):
        extension = _follow_extension(walk, sample.extension)
    return Attribution(mtc_judged, certain, used, random, judgments, extension)


def _follow_extension(walk: DrawWalk, extension: Extension) -> ExtensionUse:
    added, judgments = walk.follow_judged(extension)
    values = extension.rank_values
    last = values[added[-1]] if added else 0
    following = max(values[: walk.find_next(extension) + 1], default=0)
    return ExtensionUse(tuple(added), judgments, last, following)
