"""An index made for known queries: the corpus streams past, and only their terms are kept."""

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
from qrelay.formats.io.files import list_files

MOST_DOCUMENTS = 2_000_000
MOST_GIGABYTES = 8
BATCH = 500
_SPACE = re.compile(r"\s")
LARGER_CORPORA = "For a larger corpus, make runs with a search engine such as Anserini or Terrier."


@dataclass(frozen=True, eq=False)
class Index:
    documents: NDArray[np.object_]
    # For each document, over all its terms: their number, and the norm of their 1 + ln(count).
    lengths: NDArray[np.float64]
    norms: NDArray[np.float64]
    # Documents by the queries' terms.
    counts: sparse.csc_array
    columns: dict[str, int]
    analyser: Analyser

    @cached_property
    def total_length(self) -> float:
        return float(self.lengths.sum())

    @cached_property
    def id_order(self) -> NDArray[np.intp]:
        """Each document's place among the sorted ids."""
        return np.argsort(np.argsort(self.documents, kind="stable"))

    def postings(self, term: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The documents that hold a term, and how often."""
        column = self.columns[term]
        span = slice(*self.counts.indptr[column : column + 2])
        return self.counts.indices[span], self.counts.data[span]


class _Columns(dict[str, int]):
    """Maps a word to its term's column. Stop words get column 0, then come the queries' terms."""

    def __init__(self, analyser: Analyser, query_terms: Iterable[str]) -> None:
        self.analyser = analyser
        self.of_term = {term: column for column, term in enumerate(["", *query_terms])}

    def __missing__(self, word: str) -> int:
        column = self[word] = self.of_term.setdefault(self.analyser[word], len(self.of_term))
        return column


def build_index(
    texts: Iterable[tuple[str, str]], queries: Iterable[str], language: str | None = "english"
) -> Index:
    """`texts` gives each document's id and text. The index serves any mix of `queries`' words."""
    analyser = Analyser(language)
    columns = _Columns(analyser, dict.fromkeys(chain.from_iterable(map(analyser.terms, queries))))
    kept = dict(columns.of_term)
    documents: list[str] = []
    lengths, norms, counts = [], [], []
    for batch in _batches(texts):
        documents += [document for document, _ in batch]
        if len(documents) > MOST_DOCUMENTS:
            raise InputError(f"The corpus has over {MOST_DOCUMENTS:,} documents. {LARGER_CORPORA}")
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
    """Refuses at once what would otherwise be refused after minutes of reading."""
    if sum(path.stat().st_size for path, _ in list_files(paths)) > MOST_GIGABYTES * 2**30:
        raise InputError(f"The corpus is larger than {MOST_GIGABYTES} GB. {LARGER_CORPORA}")


def _batches(texts: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    stream = iter(texts)
    while batch := list(islice(stream, BATCH)):
        yield batch


def _count_terms(texts: list[str], columns: _Columns) -> sparse.csr_array:
    found: list[int] = []
    ends = [0]
    for text in texts:
        found += filter(None, map(columns.__getitem__, split_words(text)))
        ends.append(len(found))
    matrix = sparse.csr_array(
        (np.ones(len(found), np.int32), np.array(found, np.int32), np.array(ends, np.int32)),
        shape=(len(texts), len(columns.of_term)),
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
