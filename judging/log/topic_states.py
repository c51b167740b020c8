"""Building the library's `TopicState` from a stored pool and the judgment log."""

from collections.abc import Iterator, Mapping

import numpy as np
from django.db.models import QuerySet

from judging.log.current import CurrentJudgments, JudgmentRole, read_current_judgments
from judging.models import Campaign, Judgment, Topic, TopicPool
from judging.topics.pools import load_pool
from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState


def load_topic_states(
    campaign: Campaign,
    topics: QuerySet[Topic],
    trusted: str = JudgmentRole.FIRST,
    current_by_topic: Mapping[int, CurrentJudgments] | None = None,
) -> Iterator[tuple[Topic, TopicState]]:
    """Yield each of `topics`, in their order, with its state."""
    run_count = campaign.runs.count()
    if current_by_topic is None:
        current_by_topic = read_current_judgments(Judgment.objects.filter(topic__in=topics))
    for topic in topics.select_related("pool").iterator(chunk_size=50):
        pool = load_pool(topic.pool, campaign.pool_depth)
        # Late runs get their rows topic by topic, and count once all topics have them.
        pool = Pool(pool.documents, pool.ranks[:run_count], pool.depth)
        yield (
            topic,
            build_topic_state(topic, pool, current_by_topic[topic.pk], campaign.min_grade, trusted),
        )


def build_topic_state(
    topic: Topic, pool: Pool, current: CurrentJudgments, min_grade: int, trusted: str
) -> TopicState:
    stored = topic.pool
    positions = {document: position for position, document in enumerate(pool.documents)}
    answers: dict[int, int | None] = dict.fromkeys(stored.textless)
    for document, entry in current.with_duplicates(stored, trusted).items():
        answers[positions[document]] = entry.grade
    graded = {position: grade for position, grade in answers.items() if grade is not None}
    grades = np.full(len(pool), UNJUDGED, np.int16)
    grades[list(graded)] = list(graded.values())
    asked = dict.fromkeys(current.asked)
    return TopicState(
        topic=topic.key,
        pool=pool,
        grades=grades,
        min_grade=min_grade,
        target=topic.target + topic.top_up,
        asked=tuple(positions[document] for document in asked),
        imported=tuple(
            positions[key] for key in current.of(JudgmentRole.IMPORTED) if key not in asked
        ),
        sample=stored.sample,
        machine_labels=load_machine_labels(stored),
        duplicates=None if stored.duplicates is None else np.array(stored.duplicates, np.intp),
        unjudgeable=tuple(position for position in answers if position not in graded),
        returned=tuple(positions[document] for document in current.returned),
    )


def load_machine_labels(stored: TopicPool) -> np.ndarray | None:
    if not stored.machine_labels:
        return None
    return np.array([stored.machine_labels.get(key, np.nan) for key in stored.documents], float)
