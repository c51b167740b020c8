"""Time scoring from data frames and records in memory, beside ir_measures.

python -m benchmarks.frames
"""

import time

import ir_measures
import numpy as np
import pandas as pd

import qrelay

TOPICS, DEPTH, JUDGMENTS, REPEATS = 2000, 1000, 100_000, 3
MEASURES = [ir_measures.AP, ir_measures.nDCG @ 10, ir_measures.P @ 10]
TOOLS = {
    "qrelay": lambda qrels, run: qrelay.evaluate(qrels, run, MEASURES).means["run"]["AP"],
    "ir_measures": lambda *given: ir_measures.calc_aggregate(MEASURES, *given)[ir_measures.AP],
}


def invent_frames(rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    documents = np.concatenate([rng.choice(8_000_000, DEPTH, replace=False) for _ in range(TOPICS)])
    pairs = pd.DataFrame({"query_id": np.arange(TOPICS).repeat(DEPTH), "doc_id": documents})
    pairs = pairs.astype(str)
    qrels = pairs.sample(JUDGMENTS, random_state=rng)
    scores = -np.sort(rng.random((TOPICS, DEPTH))).ravel()
    return qrels.assign(relevance=rng.integers(4, size=JUDGMENTS)), pairs.assign(score=scores)


def main() -> None:
    qrels, frame = invent_frames(np.random.default_rng(0))
    records = list(map(ir_measures.ScoredDoc._make, frame.itertuples(index=False)))
    print(f"| a run of {len(frame):,} rows | {' | '.join(TOOLS)} | gap in MAP |\n|---|--:|--:|--:|")
    for form, run in {"pandas frame": frame, "`ScoredDoc` records": records}.items():
        seconds, maps = dict.fromkeys(TOOLS, np.inf), {}
        for name in list(TOOLS) * REPEATS:
            started = time.process_time()
            maps[name] = TOOLS[name](qrels, run)
            seconds[name] = min(seconds[name], time.process_time() - started)
        times = " | ".join(f"{each:.2f}" for each in seconds.values())
        print(f"| {form} | {times} | {np.ptp(list(maps.values())):.5f} |")


if __name__ == "__main__":
    main()
