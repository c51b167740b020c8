"""A tiny release, written with no database, whose files a test can change."""

import hashlib
import json

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.estimators.new_runs import JudgedPools
from qrelay.releases.release import PublishedScores, Release
from qrelay.releases.writer import write_manifest, write_pools


def make_topic(topic, lists, grades, depth=100):
    """Documents are letters, and each of `lists` is a string of them."""
    documents = sorted({*"".join(listed[:depth] for listed in lists), *grades})
    ranks = np.array([[listed.find(d) + 1 for d in documents] for listed in lists], np.uint16)
    known = np.array([grades.get(document, -1) for document in documents], np.int16)
    return TopicState(topic, Pool(tuple(documents), ranks, depth), known)


def make_runs(**lists):
    """Each run has the same list for both of the tiny release's topics."""
    return {
        name: {topic: {d: -rank for rank, d in enumerate(listed)} for topic in "12"}
        for name, listed in lists.items()
    }


def make_files():
    """The runs are "abcd" and "dbe". Their published AP is made up, to be recognisable."""
    topics = [make_topic(topic, ["abcd", "dbe"], {"a": 1, "b": 0, "d": 2}) for topic in "12"]
    by_topic, intervals = np.array([[0.1, 0.5], [0.3, 0.7]]), [(0.15, 0.25), (0.5, 0.7)]
    scores = PublishedScores("AP", "model", [0, 1], [0.2, 0.6], intervals, by_topic, np.ones(2) / 2)
    release = Release(JudgedPools(topics), ["first", "second"], [scores])
    return with_checksums(
        {
            "release.json": "".join(write_manifest(release)),
            "pools.jsonl": "".join(write_pools(release)),
            "report.html": "<!doctype html>",
        }
    )


def with_checksums(files):
    listed = {name: text for name, text in files.items() if name != "SHA256SUMS"}
    sums = (f"{hashlib.sha256(t.encode()).hexdigest()}  {name}\n" for name, t in listed.items())
    return listed | {"SHA256SUMS": "".join(sums)}


def change_manifest(**fields):
    files = make_files()
    manifest = json.loads(files["release.json"]) | fields
    return with_checksums(files | {"release.json": json.dumps(manifest)})


def change_topic(**fields):
    files = make_files()
    first, second = files["pools.jsonl"].splitlines()
    lines = f"{first}\n{json.dumps(json.loads(second) | fields)}\n"
    return with_checksums(files | {"pools.jsonl": lines})
