"""An inverted index of only the query terms, built in one pass over the corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from qrelay.baselines.terms import Analyser, split_words
from qrelay.errors import InputError
from qrelay.formats.io.opening import list_files

MAX_DOCUMENTS = 2_000_000
MAX_GIGABYTES = 8
BATCH_SIZE = 500
_SPACE = re.compile(r"\s")
LARGER_CORPORA = "For a larger corpus, make runs with a search engine such as Anserini or Terrier."


@dataclass(frozen=True, eq=False)
class Index:
    """The postings of the query terms, and statistics of every document."""

    documents: NDArray[np.object_]
    # For each document, over all its terms: their number, and the norm of their 1 + ln(count).
    lengths: NDArray[np.float64]
    norms: NDArray[np.float64]
    # Term frequencies, with shape (documents, query terms).
    counts: sparse.csc_array
    columns: dict[str, int]
    analyser: Analyser

    @cached_property
    def total_length(self) -> float:
        return float(self.lengths.sum())

    @cached_property
    def id_order(self) -> NDArray[np.intp]:
        """Each document's position among the sorted ids."""
        return np.argsort(np.argsort(self.documents, kind="stable"))

    def postings(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Return the documents that contain a term, and its frequency in each."""
        column = self.columns[term]
        span = slice(*self.counts.indptr[column : column + 2])
        return self.counts.indices[span], self.counts.data[span]


class _Vocabulary(dict[str, int]):
    """Maps a word to its term's column: 0 for stop words, then the query terms, then others."""

    def __init__(self, analyser: Analyser, query_terms: Iterable[str]) -> None:
        self.analyser = analyser
        self.by_term = {term: column for column, term in enumerate(["", *query_terms])}

    def __missing__(self, word: str) -> int:
        column = self[word] = self.by_term.setdefault(self.analyser[word], len(self.by_term))
        return column


def build_index(
    texts: Iterable[tuple[str, str]], queries: Iterable[str], language: str | None = "english"
) -> Index:
    """Index (id, text) pairs, for searching with any combination of the words in `queries`."""
    analyser = Analyser(language)
    columns = _Vocabulary(
        analyser, dict.fromkeys(chain.from_iterable(map(analyser.terms, queries)))
    )
    kept = dict(columns.by_term)
    documents: list[str] = []
    lengths, norms, counts = [], [], []
    for batch in _split_batches(texts):
        documents += [document for document, _ in batch]
        if len(documents) > MAX_DOCUMENTS:
            raise InputError(f"The corpus has over {MAX_DOCUMENTS:,} documents. {LARGER_CORPORA}")
        matrix = _count_terms([text for _, text in batch], columns)
        lengths.append(matrix.sum(axis=1))
        counts.append(matrix[:, : len(kept)])
        matrix.data = (1 + np.log(matrix.data)) ** 2
        norms.append(np.sqrt(matrix.sum(axis=1)))
    _check_ids(documents)
    return Index(
        np.array(documents, dtype=object),
        np.concatenate(lengths, dtype=float),
        np.concatenate(norms),
        sparse.vstack(counts).tocsc(),
        kept,
        analyser,
    )


def check_corpus_size(paths: Iterable[Path]) -> None:
    """Refuse an oversized corpus from its file sizes, before minutes are spent reading it."""
    if sum(path.stat().st_size for path, _ in list_files(paths)) > MAX_GIGABYTES * 2**30:
        raise InputError(f"The corpus is larger than {MAX_GIGABYTES} GB. {LARGER_CORPORA}")


def _split_batches(texts: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    stream = iter(texts)
    while batch := list(islice(stream, BATCH_SIZE)):
        yield batch


def _count_terms(texts: list[str], columns: _Vocabulary) -> sparse.csr_array:
    found: list[int] = []
    ends = [0]
    for text in texts:
        found += filter(None, map(columns.__getitem__, split_words(text)))
        ends.append(len(found))
    matrix = sparse.csr_array(
        (np.ones(len(found), np.int32), np.array(found, np.int32), np.array(ends, np.int32)),
        shape=(len(texts), len(columns.by_term)),
    )
    matrix.sum_duplicates()
    return matrix


def _check_ids(documents: list[str]) -> None:
    if not documents:
        raise InputError("The corpus holds no documents.")
    for document in filter(_SPACE.search, documents):
        raise InputError(f"Document {document!r} has a space in its id, which no run can hold.")
    if len(set(documents)) < len(documents):
        [(document, times)] = Counter(documents).most_common(1)
        raise InputError(f"The corpus holds document {document!r} {times} times. Keep one.")
