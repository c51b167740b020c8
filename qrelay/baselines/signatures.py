"""A bit-sliced signature file, for finding the short records that contain all given words."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

BITS = 64


class BitSlices:
    """Signatures stored by column, so that a query reads only the columns of its own set bits."""

    def __init__(self, signatures: NDArray[np.uint64]) -> None:
        self._count = len(signatures)
        self._slices = np.array([np.packbits(signatures & (1 << bit) != 0) for bit in range(BITS)])

    def find_matches(self, signature: int) -> NDArray[np.intp]:
        """Return the records whose signatures have every bit of this signature."""
        hits = np.full(self._slices.shape[1], 0xFF, np.uint8)
        for bit in range(BITS):
            if signature >> bit & 1:
                hits &= self._slices[bit]
        return np.flatnonzero(np.unpackbits(hits, count=self._count).view(bool))


class SignatureFile:
    """An index of records by superimposed coding of their words."""

    def __init__(self, records: Sequence[Collection[str]]) -> None:
        self._records = records
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        words = np.fromiter(map(numbers.__getitem__, chain.from_iterable(records)), np.intp)
        lengths = np.fromiter(map(len, records), np.intp)
        word_signatures = _draw_signatures(
            len(numbers), words_per_record=len(words) / max(len(records), 1)
        )
        signatures = np.zeros(len(records), np.uint64)
        np.bitwise_or.at(
            signatures, np.repeat(np.arange(len(records)), lengths), word_signatures[words]
        )
        self._signatures = dict(zip(numbers, word_signatures.tolist(), strict=True))
        self._slices = BitSlices(signatures)

    def find_candidates(self, words: Iterable[str]) -> list[int]:
        """Return every record that contains the words, along with some false drops."""
        signature = 0
        for word in words:
            if word not in self._signatures:
                return []
            signature |= self._signatures[word]
        return self._slices.find_matches(signature).tolist()

    def find(self, words: Collection[str]) -> list[int]:
        """Return the positions of exactly the records that contain all the words."""
        found = self.find_candidates(words)
        for word in words:
            found = [position for position in found if word in self._records[position]]
        return found


def _draw_signatures(word_count: int, words_per_record: float) -> NDArray[np.uint64]:
    """Draw a random signature for each word.

    With F bits and D words per record, setting F ln 2 / D bits per word minimises false drops.
    """
    set_bits = max(1, round(BITS * math.log(2) / max(words_per_record, 1)))
    bits = np.tile(np.arange(BITS) < set_bits, (word_count, 1))
    np.random.default_rng(0).permuted(bits, axis=1, out=bits)
    return np.packbits(bits, axis=1).view(np.uint64).ravel()
