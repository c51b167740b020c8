"""Judgments and topics, in the formats that the field's programs read."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from evaluation.qrels import sampled_qrels
from evaluation.record import Record
from judging.kinds import kind_of
from judging.log.graded import plain_qrels
from judging.models import Topic
from qrelay.data import topics as library
from qrelay.data.probabilities import Probabilities
from qrelay.data.qrels import Forecast, Qrels, QrelsKind
from qrelay.data.topic_state import UNJUDGED, TopicState
from qrelay.formats.writers import qrels_lines, topic_lines
from qrelay.relevance import fit_relevance


def qrels(record: Record) -> Iterator[str]:
    return qrels_lines(plain_qrels(record.graded))


def prels(record: Record) -> Iterator[str]:
    return qrels_lines(sampled_qrels(record.evidence))


def kind_qrels(record: Record) -> Iterator[str]:
    campaign = record.campaign
    return qrels_lines(kind_of(campaign).build_qrels(record.graded, campaign.min_grade))


def probabilities(record: Record) -> Iterator[str]:
    """A topic at a time, under one header: a large track has millions of pooled documents."""
    if not (evidence := record.evidence):
        return
    chances = fit_relevance(evidence).chances
    by_key = {known.topic: (known, some) for known, some in zip(evidence, chances, strict=True)}
    for count, key in enumerate(library.sort_topics(by_key)):
        yield from islice(qrels_lines(forecast_qrels(*by_key[key])), min(count, 1), None)


def forecast_qrels(evidence: TopicState, chances: Probabilities) -> Qrels:
    documents = evidence.pool.documents
    grades = np.maximum(evidence.grades, UNJUDGED).tolist()
    forecasts = map(Forecast, chances.relevant.tolist(), map(tuple, chances.at_least.tolist()))
    return Qrels(
        {evidence.topic: dict(zip(documents, grades, strict=True))},
        QrelsKind.PROBABILITIES,
        probabilities={evidence.topic: dict(zip(documents, forecasts, strict=True))},
    )


def topics(record: Record) -> Iterator[str]:
    """Where assessors write the topics, the queries that nobody chose are left out."""
    chosen = {topic.key: topic for topic in record.campaign.topics.all()}
    if record.campaign.develops_topics:
        judged = {topic.key for topic, _ in record.graded}
        chosen = {key: topic for key, topic in chosen.items() if topic.description or key in judged}
    return topic_lines(library_topic(chosen[key]) for key in library.sort_topics(chosen))


def library_topic(topic: Topic) -> library.Topic:
    return library.Topic(
        topic.key,
        topic.query,
        topic.description,
        topic.narrative,
        subtopics=tuple(library.Subtopic(one.id, one.text) for one in topic.subtopics),
        reformulation=topic.reformulation,
    )
