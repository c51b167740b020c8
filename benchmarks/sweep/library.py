"""Every function that `qrelay` exports, and the writers."""

import inspect
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

import qrelay
from benchmarks.sweep.inputs import Inputs
from benchmarks.sweep.stopwatch import Call, Rows, Stopwatch
from qrelay.formats import writers


def time_library(watch: Stopwatch, inputs: Inputs) -> Rows:
    known = calls(inputs)
    exported = [name for name in qrelay.__all__ if inspect.isfunction(getattr(qrelay, name))]
    for name in [*exported, *(name for name in vars(writers) if name.endswith("_lines"))]:
        found = {label: call for label, call in known.items() if label.split(",")[0] == name}
        if not found:
            yield name, "not timed"
        yield from ((label, watch.best(call)) for label, call in found.items())


def calls(inputs: Inputs) -> dict[str, Call]:
    qrels, runs = qrelay.read_qrels(inputs.qrels), list(qrelay.read_runs(inputs.runs))
    topics, results = qrelay.read_topics(inputs.topics), qrelay.evaluate(qrels, runs)
    lists = [replace(run, name=f"s{n // 3}.RL{n % 3 + 1}") for n, run in enumerate(runs)]
    sessions = qrelay.evaluate(qrels, lists)
    kinds = {topic.id: "abc"[n % 3] for n, topic in enumerate(topics)}
    scores = {t: dict(zip(*runs[0].ranking(t), strict=True)) for t in runs[0].topics}
    return {
        "read_run": lambda: qrelay.read_run(inputs.runs[0]),
        "read_run, CSV": lambda: qrelay.read_run(inputs.csv_run),
        "read_runs": lambda: drain(qrelay.read_runs(inputs.runs)),
        "read_qrels": lambda: qrelay.read_qrels(inputs.qrels),
        "read_topics": lambda: qrelay.read_topics(inputs.topics),
        "read_documents": lambda: drain(qrelay.read_documents([inputs.documents])),
        "evaluate, files": lambda: qrelay.evaluate(inputs.qrels, inputs.runs),
        "evaluate, runs in memory": lambda: qrelay.evaluate(qrels, runs),
        "evaluate, one dictionary": lambda: qrelay.evaluate(qrels.grades, {"run": scores}),
        "evaluate, prels": lambda: qrelay.evaluate(inputs.prels, runs),
        "compare": lambda: qrelay.compare(results),
        "history_effects": lambda: qrelay.history_effects(sessions, kinds),
        "qrels_lines": lambda: drain(writers.qrels_lines(qrels)),
        "run_lines": lambda: drain(writers.run_lines(runs[0])),
        "topic_lines": lambda: drain(writers.topic_lines(topics)),
        "csv_lines": lambda: drain(writers.csv_lines((t.id, t.query) for t in topics)),
    }


def drain(items: Iterable[object]) -> None:
    deque(items, maxlen=0)
