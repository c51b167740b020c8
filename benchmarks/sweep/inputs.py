"""The files of one size. Everything grows with the topics."""

from pathlib import Path
from typing import NamedTuple

from benchmarks.synthetic import write_track
from qrelay.data.qrels import Qrels, QrelsKind, Selection
from qrelay.formats import read_qrels
from qrelay.formats.writers import csv_lines, qrels_lines
from qrelay.scoring.evaluation import evaluate

RUNS = 12
DEPTH = 100
DOCUMENTS_PER_TOPIC = 100
TARGET = 16


class Inputs(NamedTuple):
    folder: Path
    topics: Path
    runs: list[Path]
    late_run: Path
    csv_run: Path
    documents: Path
    qrels: Path
    prels: Path
    scores: Path


def describe(topics: int) -> str:
    return (
        f"{topics:,} topics, {RUNS} runs of {topics * DEPTH:,} lines, "
        f"{topics * DOCUMENTS_PER_TOPIC:,} documents"
    )


def write_inputs(folder: Path, topics: int) -> Inputs:
    documents = topics * DOCUMENTS_PER_TOPIC
    track = write_track(
        folder, topics=topics, runs=RUNS + 1, depth=DEPTH, documents=documents, seed=topics
    )
    *runs, late_run = track.runs
    assert track.documents
    csv_run, prels, scores = folder / "run.csv", folder / "prels.txt", folder / "scores.csv"
    csv_run.write_text(runs[0].read_text().replace(" ", ","))
    qrels = read_qrels(track.qrels)
    prels.write_text("".join(qrels_lines(sample_of(qrels))))
    columns = [by["AP"] for by in evaluate(qrels, runs, ["AP"]).by_topic.values()]
    rows = ([topic, *(column[topic] for column in columns)] for topic in qrels.grades)
    scores.write_text("".join(csv_lines([["topic", *(run.stem for run in runs)], *rows])))
    return Inputs(
        folder, track.topics, runs, late_run, csv_run, track.documents, track.qrels, prels, scores
    )


def sample_of(qrels: Qrels) -> Qrels:
    grades = {topic: dict(list(by.items())[::4]) for topic, by in qrels.grades.items()}
    draws = {topic: dict.fromkeys(by, Selection(1, 0.25)) for topic, by in grades.items()}
    return Qrels(grades, QrelsKind.PRELS, draws=draws)
