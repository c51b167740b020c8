"""What stored topics are still owed, for the pages and the budget."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from judging.log.current import CurrentJudgments, JudgmentRole, read_current_judgments
from judging.log.topic_states import build_topic_state, load_topic_states
from judging.models import Campaign, Gold, Judgment, Run, Topic, Upload
from qrelay.data.pools import Pool
from qrelay.data.topic_state import TopicState
from qrelay.sampling.owed import find_owed


class Progress(NamedTuple):
    """The grades that one opinion on a topic has, and those that it still needs."""

    done: int
    owed: int

    @property
    def total(self) -> int:
        return self.done + self.owed


def read_progress(topics: QuerySet[Topic]) -> dict[tuple[int, str], Progress]:
    """Read the progress of each topic's first and second opinion, by topic id and role."""
    current_by_topic = read_current_judgments(Judgment.objects.filter(topic__in=topics))
    gold = defaultdict(list)
    for topic_id, document in Gold.objects.filter(topic__in=topics).values_list(
        "topic", "document"
    ):
        gold[topic_id].append(document)
    progress: dict[tuple[int, str], Progress] = {}
    for topic, state in load_owed_states(topics, current_by_topic):
        current = current_by_topic[topic.pk]
        progress[topic.pk, JudgmentRole.FIRST] = Progress(
            int(state.judged[list(state.asked)].sum()), find_owed(state).grades
        )
        progress[topic.pk, JudgmentRole.SECOND] = Progress(
            current.count_grades(JudgmentRole.SECOND),
            len(current.lacking_second_opinion(gold[topic.pk])),
        )
    return progress


def load_owed_states(
    topics: QuerySet[Topic], current_by_topic: Mapping[int, CurrentJudgments]
) -> Iterator[tuple[Topic, TopicState]]:
    """Load the states of one campaign's topics, without the runs' ranks if that is enough."""
    campaigns = Campaign.objects.filter(pk__in=topics.values("campaign"))
    has_uncounted_file = Q(pk__in=Upload.stored.filter(is_counted=False).values("batch__campaign"))
    has_uncounted_run = Q(pk__in=Run.stored.filter(position=None).values("campaign"))
    # Only then do the ranks decide which documents are in a pool.
    if campaign := campaigns.filter(has_uncounted_file | has_uncounted_run).first():
        yield from load_topic_states(campaign, topics, current_by_topic=current_by_topic)
        return
    for topic in topics.select_related("pool").defer("pool__ranks").iterator(chunk_size=50):
        documents = tuple(topic.pool.documents)
        pool = Pool(documents, np.zeros((0, len(documents)), np.uint16))
        yield topic, build_topic_state(topic, pool, current_by_topic[topic.pk])
