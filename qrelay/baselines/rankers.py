"""The ranking functions BM25, query likelihood and TF-IDF, evaluated term at a time."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.baselines.index import Index
from qrelay.data.pools import DEEPEST_RANK


class Term(NamedTuple):
    """A query term and its postings."""

    query_frequency: int
    documents: NDArray[np.int32]
    counts: NDArray[np.int32]


class Ranker:
    """A ranking function that is a sum over the query terms."""

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        """Return the term's contribution to the score of each document that contains it."""
        raise NotImplementedError

    def prior(self, lengths: NDArray[np.float64], query_length: int) -> NDArray[np.float64] | float:
        """Return the part of each score that does not depend on which terms match."""
        return 0.0


@dataclass(frozen=True)
class BM25(Ranker):
    """BM25 in Lucene's form, whose idf is never negative."""

    k1: float = 1.2
    b: float = 0.75

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        size = len(index.documents)
        idf = np.log((size + 1) / (len(term.documents) + 0.5))
        relative_length = index.lengths[term.documents] * (size / index.total_length)
        saturation = self.k1 * (1 - self.b + self.b * relative_length)
        return term.query_frequency * idf * term.counts / (term.counts + saturation)


@dataclass(frozen=True)
class JelinekMercer(Ranker):
    """Log query likelihood with Jelinek-Mercer smoothing (Zhai and Lafferty, 2001).

    A term that is constant for the query is omitted.
    """

    # Lambda, the weight of the collection language model.
    smoothing: float = 0.7

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        in_document = (1 - self.smoothing) * term.counts / index.lengths[term.documents]
        return term.query_frequency * np.log1p(
            in_document / (self.smoothing * _compute_collection_probability(index, term))
        )


@dataclass(frozen=True)
class Dirichlet(Ranker):
    """Log query likelihood with Dirichlet smoothing, omitting a term constant for the query."""

    mu: float = 1000

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        return term.query_frequency * np.log1p(
            term.counts / (self.mu * _compute_collection_probability(index, term))
        )

    def prior(self, lengths: NDArray[np.float64], query_length: int) -> NDArray[np.float64]:
        return query_length * np.log(self.mu / (lengths + self.mu))


@dataclass(frozen=True)
class TfIdf(Ranker):
    """TF-IDF with SMART's lnc.ltn weights, which is rank-equivalent to cosine similarity."""

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        idf = np.log(len(index.documents) / len(term.documents))
        in_query = (1 + np.log(term.query_frequency)) * idf
        return in_query * (1 + np.log(term.counts)) / index.norms[term.documents]


RANKERS: dict[str, type[Ranker]] = {
    "bm25": BM25,
    "jelinek-mercer": JelinekMercer,
    "dirichlet": Dirichlet,
    "tf-idf": TfIdf,
}


def search(index: Index, ranker: Ranker, query: str, depth: int = DEEPEST_RANK) -> dict[str, float]:
    """Return the top documents that contain any query term, best first, with their scores."""
    totals = np.zeros(len(index.documents))
    matched = np.zeros(len(index.documents), bool)
    query_length = 0
    for text, frequency in Counter(index.analyser.terms(query)).items():
        term = Term(frequency, *index.postings(text))
        if len(term.documents):
            totals[term.documents] += ranker.weigh(index, term)
            matched[term.documents] = True
            query_length += frequency
    found = np.flatnonzero(matched)
    scores = totals[found] + ranker.prior(index.lengths[found], query_length)
    # Round before ranking, so that a reader of the written run finds the same order.
    return _take_top(index, found, scores.round(6), depth)


def _take_top(
    index: Index, found: NDArray[np.intp], scores: NDArray[np.float64], depth: int
) -> dict[str, float]:
    if len(found) > depth:
        in_top = scores >= np.partition(scores, -depth)[-depth]
        found, scores = found[in_top], scores[in_top]
    order = np.lexsort((index.id_order[found], scores))[::-1][:depth]
    return dict(zip(index.documents[found[order]].tolist(), scores[order].tolist(), strict=True))


def _compute_collection_probability(index: Index, term: Term) -> float:
    return float(term.counts.sum()) / index.total_length
