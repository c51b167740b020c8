"""Columns of ids as arrays of UTF-8 bytes, which numpy can sort, compare and hash in bulk.

A column has a fixed width unless a few long ids would make that wasteful. Then it holds objects.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[Any]
WORD = 8
_SPREAD = np.uint64(0x9E3779B97F4A7C15)
_OTHER_SPREAD = np.uint64(0xC2B2AE3D27D4EB4F)


def fits_fixed_width(longest: int, mean_length: float) -> bool:
    return longest <= 4 * mean_length + 32


def encode_ids(texts: Sequence[str]) -> Ids:
    encoded = list(map(str.encode, texts))
    lengths = list(map(len, encoded)) or [0]
    fixed = fits_fixed_width(max(lengths), sum(lengths) / len(lengths))
    return np.array(encoded, f"S{max(lengths) or 1}" if fixed else object)


def decode_ids(ids: Ids) -> list[str]:
    return list(map(bytes.decode, ids.tolist()))


def hash_ids(ids: Ids) -> NDArray[np.uint64]:
    """Hash ids so that equal ones hash alike, whatever the width of their columns."""
    if ids.dtype == object:
        hashes = np.zeros(len(ids), np.uint64)
        size_classes = np.array([len(item).bit_length() for item in ids])
        for size_class in np.unique(size_classes):
            alike = size_classes == size_class
            hashes[alike] = hash_ids(ids[alike].astype(bytes))
        return hashes
    word_count = -(-ids.itemsize // WORD)
    # Each step keeps zero at zero, so padding adds nothing.
    words = ids.astype(f"S{word_count * WORD}").view(np.uint64).reshape(len(ids), word_count)
    words *= _SPREAD
    words ^= words >> np.uint64(29)
    return words @ np.full(word_count, _SPREAD).cumprod()


def hash_pairs(groups: NDArray[np.intp], ids: Ids) -> NDArray[np.uint64]:
    return hash_ids(ids) ^ (groups.astype(np.uint64) * _OTHER_SPREAD)


def number_ids(ids: Ids) -> tuple[list[str], NDArray[np.intp]]:
    """Find the distinct ids in order of appearance, and each row's index among them."""
    keys = ids.view(np.uint64) if ids.dtype == f"S{WORD}" else ids  # Numbers compare faster.
    starts = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1]][: len(ids)])
    places: dict[bytes, int] = {}
    numbers = [places.setdefault(item, len(places)) for item in ids[starts].tolist()]
    lengths = np.diff(starts, append=len(ids))
    return [item.decode() for item in places], np.repeat(np.array(numbers, np.intp), lengths)
