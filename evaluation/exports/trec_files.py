"""The exports in TREC formats: judgments and topics."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from evaluation.scores.campaign_data import CampaignData
from judging.kinds import kind_of
from judging.log.graded import plain_qrels
from judging.models import Topic
from qrelay.data import topics as library
from qrelay.data.probabilities import Probabilities
from qrelay.data.qrels import GradeProbabilities, Qrels, QrelsKind
from qrelay.data.topic_state import TopicState
from qrelay.estimators.prels import build_prels, convert_for_nist
from qrelay.formats.writers import choose_separator, qrels_lines, topic_lines
from qrelay.relevance import fit_relevance


def write_qrels(data: CampaignData) -> Iterator[str]:
    return qrels_lines(plain_qrels(data.graded))


def write_prels(data: CampaignData) -> Iterator[str]:
    return qrels_lines(convert_for_nist(build_prels(data.states)))


def write_graded_prels(data: CampaignData) -> Iterator[str]:
    prels = replace(build_prels(data.states), targets=data.targets)
    return qrels_lines(prels)


def write_kind_qrels(data: CampaignData) -> Iterator[str]:
    campaign = data.campaign
    return qrels_lines(kind_of(campaign).build_qrels(data.graded, campaign.min_grade))


def write_probabilities(data: CampaignData) -> Iterator[str]:
    """Write the probabilities one topic at a time: a large track has millions of lines."""
    if not (states := data.states):
        return
    pairs = zip(states, fit_relevance(states).probabilities, strict=True)
    by_key = {state.topic: (state, probabilities) for state, probabilities in pairs}
    targets = data.targets if data.campaign.has_several_targets else {}
    separator = choose_separator(by_key)
    for count, key in enumerate(library.sort_topics(by_key)):
        qrels = replace(build_probability_qrels(*by_key[key]), targets=targets)
        yield from islice(qrels_lines(qrels, separator), min(count, 1), None)


def build_probability_qrels(state: TopicState, probabilities: Probabilities) -> Qrels:
    documents = state.pool.documents
    grades = state.grades.tolist()
    at_least = map(tuple, probabilities.at_least.tolist())
    rows = map(GradeProbabilities, probabilities.relevant.tolist(), at_least)
    return Qrels(
        {state.topic: dict(zip(documents, grades, strict=True))},
        QrelsKind.PROBABILITIES,
        probabilities={state.topic: dict(zip(documents, rows, strict=True))},
    )


def write_topics(data: CampaignData) -> Iterator[str]:
    """Write the topics. If assessors develop them, omit the queries that nobody chose."""
    chosen = {topic.key: topic for topic in data.campaign.topics.all()}
    if data.campaign.develops_topics:
        judged = {each.topic.key for each in data.graded}
        chosen = {key: topic for key, topic in chosen.items() if topic.description or key in judged}
    return topic_lines(to_library_topic(chosen[key]) for key in library.sort_topics(chosen))


def to_library_topic(topic: Topic) -> library.Topic:
    return library.Topic(
        topic.key,
        topic.query,
        topic.description,
        topic.narrative,
        subtopics=tuple(library.Subtopic(one.id, one.text) for one in topic.subtopics),
        reformulation=topic.reformulation,
    )
