"""BM25, query likelihood and TF-IDF. Each says what one query term adds to a document's score."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.baselines.index import Index
from qrelay.data.pools import DEEPEST_RANK


class Term(NamedTuple):
    """A query term, and the documents that hold it."""

    times_in_query: int
    documents: NDArray[np.int32]
    counts: NDArray[np.int32]


class Ranker:
    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        raise NotImplementedError

    def prior(self, lengths: NDArray[np.float64], query_length: int) -> NDArray[np.float64] | float:
        """The part of a score that does not depend on which terms match."""
        return 0.0


@dataclass(frozen=True)
class BM25(Ranker):
    """Lucene's form, whose idf is never negative."""

    k1: float = 1.2
    b: float = 0.75

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        size = len(index.documents)
        idf = np.log((size + 1) / (len(term.documents) + 0.5))
        relative_length = index.lengths[term.documents] * (size / index.total_length)
        saturation = self.k1 * (1 - self.b + self.b * relative_length)
        return term.times_in_query * idf * term.counts / (term.counts + saturation)


@dataclass(frozen=True)
class JelinekMercer(Ranker):
    """Log query likelihood, less a constant for the query (Zhai and Lafferty, 2001)."""

    # Lambda: the corpus's share of each document's language model.
    smoothing: float = 0.7

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        own = (1 - self.smoothing) * term.counts / index.lengths[term.documents]
        return term.times_in_query * np.log1p(own / (self.smoothing * _corpus_share(index, term)))


@dataclass(frozen=True)
class Dirichlet(Ranker):
    """Log query likelihood, less a constant, with `mu` terms of the corpus in each document."""

    mu: float = 1000

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        return term.times_in_query * np.log1p(term.counts / (self.mu * _corpus_share(index, term)))

    def prior(self, lengths: NDArray[np.float64], query_length: int) -> NDArray[np.float64]:
        return query_length * np.log(self.mu / (lengths + self.mu))


@dataclass(frozen=True)
class TfIdf(Ranker):
    """SMART's lnc.ltn, which ranks as the cosine does."""

    def weigh(self, index: Index, term: Term) -> NDArray[np.float64]:
        idf = np.log(len(index.documents) / len(term.documents))
        in_query = (1 + np.log(term.times_in_query)) * idf
        return in_query * (1 + np.log(term.counts)) / index.norms[term.documents]


RANKERS: dict[str, type[Ranker]] = {
    "bm25": BM25,
    "jelinek-mercer": JelinekMercer,
    "dirichlet": Dirichlet,
    "tf-idf": TfIdf,
}


def search(index: Index, ranker: Ranker, query: str, depth: int = DEEPEST_RANK) -> dict[str, float]:
    """The best documents that hold any of the query's terms, best first, with their scores."""
    totals = np.zeros(len(index.documents))
    matched = np.zeros(len(index.documents), bool)
    query_length = 0
    for text, times in Counter(index.analyser.terms(query)).items():
        term = Term(times, *index.postings(text))
        if len(term.documents):
            totals[term.documents] += ranker.weigh(index, term)
            matched[term.documents] = True
            query_length += times
    found = np.flatnonzero(matched)
    scores = totals[found] + ranker.prior(index.lengths[found], query_length)
    # Rounded as they will be written, so that whoever reads the run finds the same order.
    return _best(index, found, scores.round(6), depth)


def _best(
    index: Index, found: NDArray[np.intp], scores: NDArray[np.float64], depth: int
) -> dict[str, float]:
    if len(found) > depth:
        contends = scores >= np.partition(scores, -depth)[-depth]
        found, scores = found[contends], scores[contends]
    order = np.lexsort((index.id_order[found], scores))[::-1][:depth]
    return dict(zip(index.documents[found[order]].tolist(), scores[order].tolist(), strict=True))


def _corpus_share(index: Index, term: Term) -> float:
    return float(term.counts.sum()) / index.total_length
