"""Time BM25 against bm25s, from text in memory to the top 1,000 for 200 queries.

python -m benchmarks.baselines [DOCUMENTS...]
"""

import bm25s
import click
import numpy as np
import Stemmer

from benchmarks.signatures import invent_texts, timed
from qrelay.baselines.rankers import BM25
from qrelay.baselines.runs import Baseline
from qrelay.data.pools import DEEPEST_RANK


def run_ours(texts: list[str], queries: list[str]) -> None:
    documents = ((str(number), text) for number, text in enumerate(texts))
    Baseline("bm25", BM25()).run(documents, {str(n): query for n, query in enumerate(queries)})


def run_bm25s(texts: list[str], queries: list[str]) -> None:
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer = bm25s.BM25(k1=BM25.k1, b=BM25.b)
    peer.index(bm25s.tokenize(texts, **options), show_progress=False)
    peer.retrieve(bm25s.tokenize(queries, **options), k=DEEPEST_RANK, show_progress=False)


@click.command()
@click.argument("sizes", nargs=-1, type=int)
def main(sizes: tuple[int, ...]) -> None:
    print("| Documents of 60 words | qrelay | bm25s |")
    print("|---" * 3 + "|")
    rng = np.random.default_rng(0)
    queries = list(map(" ".join, invent_texts(200, 4, rng)))
    for size in sizes or (10_000, 100_000):
        texts = list(map(" ".join, invent_texts(size, 60, rng)))
        ours, theirs = (timed(run, texts, queries)[1] for run in (run_ours, run_bm25s))
        print(f"| {size:,} | {ours:.1f} s | {theirs:.1f} s |")


if __name__ == "__main__":
    main()
