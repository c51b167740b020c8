"""Building the library's `TopicState` from a stored pool and the judgment log.

A stored pool only grows, so it may hold documents that an unfinished or withdrawn import brought.
Those are dormant: no state lists them, until a run, a grade or an answer calls for them again.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from judging.log.current import (
    CurrentJudgments,
    JudgmentRole,
    read_current_judgments,
    read_topic_judgments,
)
from judging.models import Campaign, Judgment, Run, Topic, TopicPool
from judging.topics.pools import list_label_files, load_pool, merge_machine_labels
from qrelay.data.pools import Pool
from qrelay.data.qrels import UNJUDGED
from qrelay.data.topic_state import TopicState


def load_topic_states(
    campaign: Campaign,
    topics: QuerySet[Topic],
    trusted: str = JudgmentRole.FIRST,
    current_by_topic: Mapping[int, CurrentJudgments] | None = None,
    runs: Sequence[Run] | None = None,
) -> Iterator[tuple[Topic, TopicState]]:
    """Yield each of `topics`, in their order, with its state. `runs` defaults to the campaign's."""
    rows = list_rows(campaign) if runs is None else [run.row for run in runs]
    label_files = list_label_files(campaign.pk)
    if current_by_topic is None:
        current_by_topic = read_current_judgments(Judgment.objects.filter(topic__in=topics))
    for topic in topics.select_related("pool").iterator(chunk_size=50):
        pool = load_pool(topic.pool, campaign.pool_depth, rows)
        current = current_by_topic[topic.pk]
        state = build_topic_state(topic, pool, current, campaign.min_grade, trusted, label_files)
        dormant = find_dormant(state)
        # A grade for a session's first query counts towards that query's recall.
        if graded := current.first_query_only:
            dormant &= np.array([document not in graded for document in pool.documents])
        yield topic, drop_documents(state, dormant)


def load_planning_state(topic: Topic) -> TopicState:
    """Load a state with the stored positions, as plans need. Dormant ones are unjudgeable."""
    state, dormant = load_whole_state(topic, list_rows(topic.campaign))
    return replace(
        state, unjudgeable=tuple({*state.unjudgeable, *np.flatnonzero(dormant).tolist()})
    )


def load_frame(topic: Topic) -> tuple[Pool, list[int]]:
    """Load the sampling frame and its runs' rows: as they were at the draw, or as they are now."""
    stored = TopicPool.objects.only("sample", "sampled_rows").get(topic=topic)
    if sample := stored.sample:
        rows = stored.sampled_rows or list(range(sample.frame_runs))
        return sample.cut_frame(load_pool(stored, topic.campaign.pool_depth, rows)), rows
    return load_new_frame(topic)


def load_new_frame(topic: Topic) -> tuple[Pool, list[int]]:
    """Load the frame that a sample would be drawn from now, and its runs' rows."""
    rows = list_rows(topic.campaign)
    state, _ = load_whole_state(topic, rows)
    dormant = find_dormant(replace(state, sample=None))
    pool, size = state.pool, np.flatnonzero(~dormant)[-1] + 1
    return Pool(pool.documents[:size], pool.ranks[:, :size], pool.depth), rows


def list_rows(campaign: Campaign) -> list[int]:
    return list(campaign.runs.values_list("row", flat=True))


def load_whole_state(topic: Topic, rows: list[int]) -> tuple[TopicState, NDArray[np.bool_]]:
    """Load the state of the whole stored pool, and a mask of its dormant documents."""
    campaign, current = topic.campaign, read_topic_judgments(topic.pk)
    # After the log, since an import extends the pool before its grades count.
    topic = Topic.stored.select_related("pool").get(pk=topic.pk)
    pool, files = load_pool(topic.pool, campaign.pool_depth, rows), list_label_files(campaign.pk)
    state = build_topic_state(topic, pool, current, campaign.min_grade, label_files=files)
    return state, find_dormant(state)


def build_topic_state(
    topic: Topic,
    pool: Pool,
    current: CurrentJudgments,
    min_grade: int = 1,
    trusted: str = JudgmentRole.FIRST,
    label_files: Sequence[str] = (),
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
        machine_labels=load_machine_labels(stored, label_files),
        duplicates=None if stored.duplicates is None else np.array(stored.duplicates, np.intp),
        unjudgeable=tuple(position for position in answers if position not in graded),
        returned=tuple(positions[document] for document in current.returned),
    )


def load_machine_labels(stored: TopicPool, files: Sequence[str]) -> np.ndarray | None:
    if not (labels := merge_machine_labels(stored, files)):
        return None
    return np.array([labels.get(key, np.nan) for key in stored.documents], float)


def find_dormant(state: TopicState) -> NDArray[np.bool_]:
    """Mark the documents that no run pools, nobody has answered, and no sample could draw."""
    ranks = state.pool.ranks
    is_active = np.asarray(((ranks > 0) & (ranks <= state.pool.depth)).any(axis=0))
    if not is_active.any():
        # The strategies and estimators need a pool, even if no remaining run answers the topic.
        return is_active
    is_active[[*state.asked, *state.returned]] = True
    is_active[: state.sample.frame_documents if state.sample else 0] = True
    return ~(is_active | state.judged)


def drop_documents(state: TopicState, dropped: NDArray[np.bool_]) -> TopicState:
    """Take documents out of a state. They must lie beyond the sample's frame."""
    if not dropped.any():
        return state
    kept, places = np.flatnonzero(~dropped), np.cumsum(~dropped) - 1

    def move(positions: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(int(places[position]) for position in positions if not dropped[position])

    duplicates, pool = state.duplicates, state.pool
    if duplicates is not None:
        _, firsts, groups = np.unique(duplicates[kept], return_index=True, return_inverse=True)
        duplicates = firsts[groups]
    return replace(
        state,
        pool=Pool(tuple(pool.documents[n] for n in kept), pool.ranks.take(kept, 1), pool.depth),
        grades=state.grades[kept],
        asked=move(state.asked),
        imported=move(state.imported),
        machine_labels=None if state.machine_labels is None else state.machine_labels[kept],
        duplicates=duplicates,
        unjudgeable=move(state.unjudgeable),
        returned=move(state.returned),
    )
