"""What stored topics are still owed, for the pages and the budget."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from judging.log.current import JudgmentRole, read_current_judgments
from judging.log.topic_states import build_topic_state
from judging.models import Gold, Judgment, Topic
from qrelay.data.pools import Pool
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
    for topic in topics.select_related("pool").defer("pool__ranks").iterator(chunk_size=50):
        current, documents = current_by_topic[topic.pk], tuple(topic.pool.documents)
        # What is owed depends on no run's ranks, nor on which grades are relevant.
        pool = Pool(documents, np.zeros((0, len(documents)), np.uint16))
        state = build_topic_state(topic, pool, current, 1, JudgmentRole.FIRST)
        progress[topic.pk, JudgmentRole.FIRST] = Progress(
            int(state.judged[list(state.asked)].sum()), find_owed(state).grades
        )
        progress[topic.pk, JudgmentRole.SECOND] = Progress(
            current.count_grades(JudgmentRole.SECOND),
            len(current.lacking_second_opinion(gold[topic.pk])),
        )
    return progress
