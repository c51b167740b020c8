from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.formats import read_runs
from qrelay.scoring.scorers import SCORING_RULES
from qrelay.simulation import load_track
from tests.support.track import write_track


class Collection(NamedTuple):
    """Judgments of the whole pool, with what the imputers need besides."""

    qrels: Qrels
    topics: list
    runs: list

    @property
    def rows(self):
        return {run.name: row for row, run in enumerate(self.runs)}

    @property
    def measures(self):
        return SCORING_RULES[self.qrels.kind].default_measures

    def judge(self, count=None):
        """The judgments of each topic's first `count` pooled documents."""
        kept = {topic.topic: topic.pool.documents[:count] for topic in self.topics}

        def select(table):
            return {t: {d: by[d] for d in kept[t]} for t, by in table.items()}

        fields = ("grades", "subtopics", "second_grades")
        return replace(self.qrels, **{name: select(getattr(self.qrels, name)) for name in fields})


@pytest.fixture(scope="session", params=["plain", "subtopics", "session"])
def collection(request, tmp_path_factory):
    track = write_track(tmp_path_factory.mktemp("imputation"), topics=20, runs=6)
    grades, rng = track.grades, np.random.default_rng(0)
    runs = [
        replace(run, name=f"s{n // 3}.RL{n % 3 + 1}") for n, run in enumerate(read_runs(track.runs))
    ]

    def convert(function):
        return {t: {d: function(grade) for d, grade in by.items()} for t, by in grades.items()}

    def cover(grade):
        covered = rng.choice(list("1234"), min(grade, 2), p=[0.6, 0.25, 0.1, 0.05])
        return {key: int(key in covered) for key in "1234"}

    qrels = {
        "plain": Qrels(grades),
        "subtopics": Qrels.from_subtopics(convert(cover)),
        "session": Qrels(grades, QrelsKind.SESSION, second_grades=convert(lambda g: 2 * (g > 1))),
    }[request.param]
    return Collection(qrels, load_track(Qrels(grades), runs).topics, runs)
