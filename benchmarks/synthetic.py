"""Write an invented track of any size: topics, runs, judgments and documents.

    python -m benchmarks.synthetic FOLDER --topics 10000 --runs 25 --depth 100

Each topic has candidates of hidden merit. A run sees that merit through noise, part of which it
shares with the other runs of its team, so runs differ in quality and overlap as real ones do.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

CANDIDATES_PER_RANK = 8
TEAM_SIZE = 3
# GOV2's size, for the ids of a track that is written without documents.
WEB_CORPUS = 25_000_000
BATCH_CELLS = 1_000_000
VOCABULARY = 20_000


class SyntheticTrack(NamedTuple):
    topics: Path
    runs: list[Path]
    qrels: Path
    documents: Path | None


@dataclass(frozen=True)
class Batch:
    """Some topics, by their candidates."""

    topics: NDArray[np.int_]
    documents: NDArray[np.int_]
    merit: NDArray[np.float32]


def write_track(
    folder: Path,
    *,
    topics: int = 50,
    runs: int = 10,
    depth: int = 100,
    documents: int = 0,
    seed: int = 0,
) -> SyntheticTrack:
    """With `documents`, a corpus of that size is written, and the runs retrieve only from it."""
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    track = SyntheticTrack(
        folder / "topics.tsv",
        [folder / "runs" / f"system{number:02}.txt" for number in range(runs)],
        folder / "qrels.txt",
        folder / "documents.jsonl" if documents else None,
    )
    rng = np.random.default_rng(seed)
    words = _vocabulary(rng)
    queries = words[rng.integers(100, VOCABULARY, (topics, 3))].tolist()
    track.topics.write_text("".join(f"{n}\t{' '.join(q)}\n" for n, q in enumerate(queries, 1)))
    for path in (track.qrels, *track.runs):
        path.write_bytes(b"")
    noise_levels = rng.uniform(0.5, 1.4, runs)
    for batch in _batches(topics, depth, documents or WEB_CORPUS, rng):
        _append(track.qrels, _judgments(batch, depth, rng))
        for number, path in enumerate(track.runs):
            if number % TEAM_SIZE == 0:
                team_noise = rng.standard_normal(batch.merit.shape, np.float32)
            noise = 0.8 * team_noise + 0.6 * rng.standard_normal(batch.merit.shape, np.float32)
            scores = batch.merit + noise_levels[number] * noise
            _append(path, _run_lines(batch, scores, depth, path.stem))
    if track.documents:
        with track.documents.open("w") as file:
            file.writelines(_document_lines(documents, words, np.random.default_rng([seed, 1])))
    return track


def _batches(topics: int, depth: int, corpus: int, rng: np.random.Generator) -> Iterator[Batch]:
    width = min(CANDIDATES_PER_RANK * depth, corpus)
    size = max(1, BATCH_CELLS // width)
    for first in tqdm(range(1, topics + 1, size), unit=" batches", leave=False, disable=None):
        numbers = np.arange(first, min(first + size, topics + 1))
        documents = np.array([rng.choice(corpus, width, replace=False) for _ in numbers])
        merit = rng.standard_normal(documents.shape, np.float32)
        yield Batch(numbers, documents, merit)


def _judgments(batch: Batch, depth: int, rng: np.random.Generator) -> bytes:
    """The most meritorious candidates are judged. Topics differ widely in how many are relevant."""
    best = np.argsort(-batch.merit)[:, :depth]
    seen = np.take_along_axis(batch.merit, best, 1) + rng.normal(0, 0.5, best.shape)
    bar = rng.normal(math.sqrt(2 * math.log(depth + 1)) - 0.7, 0.4, (len(best), 1))
    grades = np.clip(np.ceil((seen - bar) / 0.5), 0, 3).astype(int)
    documents = _ids(np.take_along_axis(batch.documents, best, 1))
    return _lines(batch.topics[:, None].astype("S6"), b" 0 ", documents, b" ", _digits(grades, 1))


def _run_lines(batch: Batch, scores: NDArray[np.floating], depth: int, tag: str) -> bytes:
    best = np.argsort(-scores)[:, :depth]
    scaled = (np.take_along_axis(scores, best, 1).clip(-4, 15) * 4e4 + 3e5).astype(int)
    return _lines(
        batch.topics[:, None].astype("S6"),
        b" Q0 ",
        _ids(np.take_along_axis(batch.documents, best, 1)),
        np.array([b" %d " % rank for rank in range(1, best.shape[1] + 1)]),
        _digits(scaled // 10_000, 2),
        b".",
        _digits(scaled, 4),
        f" {tag}".encode(),
    )


def _ids(numbers: NDArray[np.int_]) -> NDArray[np.bytes_]:
    """Shaped like GOV2's."""
    parts = (b"GX", _digits(numbers, 3), b"-", _digits(numbers // 1000, 2), b"-")
    return reduce(np.strings.add, (*parts, _digits(numbers, 8)))


def _digits(numbers: NDArray[np.int_], width: int) -> NDArray[np.bytes_]:
    """The last digits of each number. Many times faster than formatting each one."""
    powers = 10 ** np.arange(width, dtype=np.int32)[::-1]
    digits = numbers.astype(np.int32)[..., None] // powers % 10 + ord("0")
    return digits.astype(np.uint8).view(f"S{width}")[..., 0]


def _lines(*parts: bytes | NDArray[np.bytes_]) -> bytes:
    columns = np.broadcast_arrays(*parts, b"\n")
    octets = [column.copy()[..., None].view(np.uint8) for column in columns]
    return np.concatenate(octets, axis=-1).tobytes().replace(b"\0", b"")


def _append(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)


def _vocabulary(rng: np.random.Generator) -> NDArray[np.object_]:
    syllables = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]
    picks = rng.choice(syllables, (VOCABULARY, 3)).tolist()
    return np.array(["".join(word[: 1 + n % 3]) for n, word in enumerate(picks)], object)


def _document_lines(
    count: int, words: NDArray[np.object_], rng: np.random.Generator
) -> Iterator[str]:
    """About sixty words each, from sentences whose words follow Zipf's law."""
    picks = (VOCABULARY ** rng.random((50_000, 12))).astype(int) - 1
    sentences = np.array([" ".join(row).capitalize() + "." for row in words[picks]], object)
    for first in range(0, count, 10_000):
        numbers = np.arange(first, min(first + 10_000, count))
        texts = sentences[rng.integers(len(sentences), size=(len(numbers), 6))].tolist()
        for id_, (title, *text) in zip(_ids(numbers).tolist(), texts, strict=True):
            yield json.dumps({"id": id_.decode(), "title": title, "text": " ".join(text)}) + "\n"


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--topics", default=50, show_default=True, type=click.IntRange(1, 999_999))
@click.option("--runs", default=10, show_default=True, type=click.IntRange(min=0))
@click.option("--depth", default=100, show_default=True, type=click.IntRange(min=1))
@click.option("--documents", default=0, help="The size of the corpus to write, if any.")
@click.option("--seed", default=0, show_default=True)
def main(folder: Path, **sizes: int) -> None:
    write_track(folder, **sizes)


if __name__ == "__main__":
    main()
