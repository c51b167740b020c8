"""Time the signature file against a linear scan, finding the lines that contain a query's words.

python -m benchmarks.signatures [--lines N]
"""

import time
from collections.abc import Callable, Sequence
from itertools import pairwise

import click
import numpy as np

from qrelay.baselines.signatures import SignatureFile

QUERIES = 40
VOCABULARY = 200_000


def invent_texts(count: int, mean_words: float, rng: np.random.Generator) -> list[tuple[str, ...]]:
    """Generate texts whose words follow Zipf's law, without the top fifty (the stop words)."""
    vocabulary = np.array([f"w{number}" for number in range(VOCABULARY)], object)
    weights = 1 / (np.arange(VOCABULARY) + 50)
    ends = np.cumsum([0, *(1 + rng.poisson(mean_words - 1, count))])
    words = rng.choice(vocabulary, ends[-1], p=weights / weights.sum()).tolist()
    return [tuple(words[start:end]) for start, end in pairwise(ends.tolist())]


def scan(lines: list[tuple[str, ...]], words: Sequence[str]) -> list[int]:
    first, wanted = words[0], set(words)
    return [n for n, line in enumerate(lines) if first in line and wanted.issubset(line)]


def timed(work: Callable[..., object], *arguments: object) -> tuple[object, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


@click.command()
@click.option("--lines", "count", default=1_000_000)
def main(count: int) -> None:
    lines = invent_texts(count, 3, np.random.default_rng(0))
    signatures, building = timed(SignatureFile, lines)
    print("| Words in the query | Scan | Signature file | Matches | False drops |")
    print("|---" * 5 + "|")
    for size in (1, 2, 3):
        rows = []
        for query in [line for line in lines[:10_000] if len(line) == size][:QUERIES]:
            scanned, scanning = timed(scan, lines, query)
            found, finding = timed(signatures.find, query)
            assert found == scanned
            false_drops = len(signatures.find_candidates(query)) - len(found)
            rows.append([1000 * scanning, 1000 * finding, len(found), false_drops])
        print("| {} | {:.0f} ms | {:.1f} ms | {:,.0f} | {:,.0f} |".format(size, *np.mean(rows, 0)))
    print(f"\nBuilding the file for {count:,} lines took {building:.1f} s of CPU time.")


if __name__ == "__main__":
    main()
