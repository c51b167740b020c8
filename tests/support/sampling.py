"""Invented topics, and an assessor who answers from their grades."""

from collections import namedtuple
from dataclasses import replace

import numpy as np

from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.estimators.prels import build_prels
from qrelay.sampling.extension import extend_sample
from qrelay.sampling.seeds import topic_rng
from qrelay.simulation import Track
from qrelay.strategies import STRATEGIES

Prel = namedtuple("Prel", "document grade method pi")


def pool_of(*lists):
    """Each list is a string of one-letter ids, best first."""
    documents = tuple(sorted(set("".join(lists))))
    ranks = [[listed.find(document) + 1 for document in documents] for listed in lists]
    return Pool(documents, np.array(ranks, np.uint16))


def invent_topic(seed, *, runs=5, documents=60, length=25):
    """Fully judged. Better documents rank higher, and earlier runs are better."""
    rng = np.random.default_rng(seed)
    quality = rng.normal(size=documents)
    scores = quality + rng.normal(size=(runs, documents)) * np.linspace(0.6, 2, runs)[:, None]
    ranks = (-scores).argsort(axis=1).argsort(axis=1) + 1
    ranks[ranks > length] = 0
    pooled = ranks.any(axis=0)
    grades = np.digitize(quality + rng.normal(0, 0.6, documents), [0.8, 1.5])[pooled]
    names = tuple(f"d{number}" for number in np.flatnonzero(pooled))
    pool = Pool(names, ranks[:, pooled].astype(np.uint16), length)
    return TopicState(str(seed), pool, grades.astype(np.int16))


def invent_track(topics=10, **sizes):
    truths = [invent_topic(seed, **sizes) for seed in range(topics)]
    names = [f"run{row}" for row in range(len(truths[0].pool.ranks))]
    return Track(names, 0, truths, topics)


def open_topic(truth, strategy, target, seed=0, **fields):
    sample = STRATEGIES[strategy].draw(truth.pool, target, np.random.default_rng(seed))
    blank = TopicState.blank(truth.topic, truth.pool, min_grade=truth.min_grade, target=target)
    return replace(blank, sample=sample, **fields)


def judge_topic(topic, strategy, grades, stop_after=None):
    while len(topic.asked) != stop_after and (
        picks := STRATEGIES[strategy].pick(topic, {}, seed=0)
    ):
        topic = STRATEGIES[strategy].record_picks(topic.with_answer(picks[0], grades[picks[0]]))
    return topic


def list_prels(topic):
    prels = build_prels([topic])
    draws = prels.draws.get(topic.topic, {})
    return [Prel(d, prels.grades[topic.topic][d], *draw) for d, draw in draws.items()]


def extend_topic(topic, count, seed=0):
    sample = extend_sample(topic, topic.sample, count, topic_rng(seed, topic.topic, topic.target))
    return replace(topic, sample=sample, target=topic.target + count)
