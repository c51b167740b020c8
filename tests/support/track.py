"""A small invented track, written as the files that an organiser would bring."""

import gzip
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile

SUBJECTS = [
    "tide mills",
    "kelp drying",
    "slate roofs",
    "ferry timetables",
    "salt pans",
    "dry walls",
]


@dataclass
class Track:
    topics: Path
    runs: list[Path]
    documents: Path
    qrels: Path
    grades: dict[str, dict[str, int]]

    @property
    def files(self):
        """For `judging.imports.immediate`."""
        return {"topics": [self.topics], "runs": self.runs, "documents": [self.documents]}

    @property
    def arguments(self):
        """For `qrelay create`."""
        return ["--topics", self.topics, "--runs", *self.runs, "--docs", self.documents]


def write_track(folder, topics=6, runs=4, documents=40, depth=25, seed=0):
    """Topics are "1", "2"...; documents "D1-0", "D1-1"...; run "r0" is best and "r1" next."""
    folder.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(seed)
    queries = {str(n + 1): SUBJECTS[n % len(SUBJECTS)] for n in range(topics)}
    grades = {
        topic: {
            f"D{topic}-{n}": int(rng.choice(4, p=[0.65, 0.15, 0.12, 0.08]))
            for n in range(documents)
        }
        for topic in queries
    }
    track = Track(
        folder / "topics.tsv",
        [folder / f"r{n}.gz" if n % 2 else folder / f"r{n}.txt" for n in range(runs)],
        folder / "docs.jsonl",
        folder / "qrels.txt",
        grades,
    )
    track.topics.write_text("".join(f"{topic}\t{query}\n" for topic, query in queries.items()))
    track.qrels.write_text(
        "".join(f"{t} 0 {d} {grade}\n" for t in grades for d, grade in grades[t].items())
    )
    track.documents.write_text(
        "".join(
            json.dumps({"id": d, "title": f"Note {d}", "text": f"All about {queries[t]}, in {d}."})
            + "\n"
            for t in grades
            for d in grades[t]
        )
    )
    for n, path in enumerate(track.runs):
        write_run(path, f"r{n}", grades, noise=0.6 + 0.7 * n, depth=depth, rng=rng)
    return track


def write_run(path, tag, grades, *, noise, depth, rng):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as file:
        for topic, known in grades.items():
            scored = sorted((-grade - rng.normal(0, noise), d) for d, grade in known.items())
            for rank, (score, document) in enumerate(scored[:depth], 1):
                file.write(f"{topic} Q0 {document} {rank} {-score:.6f} {tag}\n")
    return path


def as_uploads(files):
    return {
        role: [SimpleUploadedFile(path.name, path.read_bytes()) for path in paths]
        for role, paths in files.items()
    }
