"""Summarise input files and warn of likely mistakes."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from qrelay.data.documents import Document
from qrelay.data.ids import decode_ids
from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.data.topics import Topic, describe_spellings, match_topics
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.wording import count_of, name_some


class Description(NamedTuple):
    """A summary of what a file holds, with warnings."""

    summary: str
    warnings: list[str]


def describe_run(run: Run, topics: Collection[str] | None = None) -> Description:
    """Describe a run. `topics` are those that it is expected to answer."""
    lengths = np.diff(run.bounds)
    same_topic = np.diff(np.repeat(np.arange(len(lengths)), lengths)) == 0
    tied = same_topic & (np.diff(run.scores) == 0)
    warnings = [*run.notes]
    if count := np.count_nonzero(np.r_[tied, False] | np.r_[False, tied]):
        warnings.append(f"{count:,} documents have tied scores, and are ordered by descending id.")
    if run.stated_ranks is not None:
        ranks = parse_numbers(run.stated_ranks)
        misranked = np.flatnonzero(same_topic & ~tied & (ranks[1:] < ranks[:-1]))
        indices = np.unique(np.searchsorted(run.bounds, misranked, "right") - 1)
        found = [run.topics[index] for index in indices]
        warnings += _warn_about("Ranks disagree with scores, and the scores decide, in", found)
    deep = [t for t, length in zip(run.topics, lengths, strict=True) if length > DEEPEST_RANK]
    warnings += _warn_about(f"A campaign keeps only the top {DEEPEST_RANK:,} documents of", deep)
    warnings += compare_topics(run.topics, topics)
    summary = f"Run {run.name}: {count_of(len(lengths), 'topic')}, "
    return Description(f"{summary}{count_of(len(run.scores), 'document')}.", warnings)


def describe_qrels(qrels: Qrels, topics: Collection[str] | None = None) -> Description:
    counts = Counter(grade for grades in qrels.grades.values() for grade in grades.values())
    judged = sum(count for grade, count in counts.items() if grade >= 0)
    relevant = sum(count for grade, count in counts.items() if grade > 0)
    summary = (
        f"{qrels.kind.capitalize()}: {count_of(len(qrels.grades), 'topic')}, "
        f"{count_of(judged, 'judgment')}, {relevant / max(1, judged):.1%} relevant. "
        f"Grades: {', '.join(f'{grade} ({counts[grade]:,})' for grade in sorted(counts)[:12])}."
    )
    if qrels.inferred:
        summary += (
            f" Not counted above: {count_of(qrels.inferred.count_grades(), 'inferred grade')}."
        )
    if qrels.draws:
        targets = {t: stated.target for t, stated in qrels.targets.items()} or qrels.guess_targets()
        sizes = sorted(Counter(targets.values()).items())
        summary += f" Topics by target: {', '.join(f'{t} ({n:,})' for t, n in sizes)}."
    without_relevant = [
        t for t, grades in qrels.grades.items() if max(grades.values(), default=0) <= 0
    ]
    warnings = [*qrels.notes, *_warn_about("Nothing is relevant in", without_relevant)]
    if unjudged := counts.total() - judged:
        warnings.append(f"Unjudged, by their negative grade: {count_of(unjudged, 'document')}.")
    if judged and relevant == judged:
        warnings.append("Only relevant documents are listed.")
    warnings += compare_topics(qrels.grades, topics)
    return Description(summary, warnings)


def describe_topics(
    topics: Sequence[Topic], expected: Collection[str] | None = None
) -> Description:
    features = {
        "a description": sum(bool(topic.description) for topic in topics),
        "a narrative": sum(bool(topic.narrative) for topic in topics),
        "subtopics": sum(bool(topic.subtopics) for topic in topics),
        "a reformulation": sum(bool(topic.reformulation) for topic in topics),
    }
    parts = [f"{count:,} with {feature}" for feature, count in features.items() if count]
    summary = f"{', '.join([count_of(len(topics), 'topic'), *parts])}."
    if categories := dict.fromkeys(name for topic in topics for name in topic.categories):
        summary += f" Categories: {name_some(categories, 8)}."
    queries = Counter((topic.query, topic.reformulation) for topic in topics)
    duplicates = [topic.id for topic in topics if queries[topic.query, topic.reformulation] > 1]
    warnings = _warn_about("Another topic has the same query as", duplicates)
    return Description(summary, warnings + compare_topics([t.id for t in topics], expected))


def describe_documents(documents: Iterable[Document]) -> Description:
    """Describe a corpus, in constant memory."""
    count = pages = empty = 0
    examples: list[str] = []
    for document in documents:
        count += 1
        pages += document.is_html
        if document.is_empty:
            empty += 1
            examples = [*examples, document.id][:3]
    summary = count_of(count, "document") + (f", {pages:,} in HTML." if pages else ".")
    warning = f"There is no text in {count_of(empty, 'document')}, such as {name_some(examples)}."
    return Description(summary, [warning] if empty else [])


def compare_topics(found: Collection[str], expected: Collection[str] | None) -> list[str]:
    """Warn of missing and unexpected topics, unless `expected` is None."""
    if expected is None:
        return []
    spellings = match_topics(found, expected)
    found = [spellings.get(topic, topic) for topic in found]
    have, want = set(found), set(expected)
    return [
        *describe_spellings(spellings),
        *_warn_about("Missing:", [topic for topic in expected if topic not in have]),
        *_warn_about(
            "Not asked for, and left out:", [topic for topic in found if topic not in want]
        ),
    ]


def collect_pooled_documents(
    run: Run, topics: Collection[str], depth: int = DEFAULT_DEPTH
) -> set[str]:
    run = run.with_topic_ids(topics)
    return {id_ for topic in topics for id_ in decode_ids(run.documents[run.rows(topic)][:depth])}


def check_pooled_text(pooled: Collection[str], documents: Iterable[Document]) -> list[str]:
    """Warn of the pooled documents that have no text, and so cannot be judged."""
    supplied = {document.id for document in documents if not document.is_empty}
    missing = sorted(id_ for id_ in pooled if id_ not in supplied)
    return _warn_about("There is no text for", missing, "pooled document")


def _warn_about(prefix: str, ids: Collection[str], noun: str = "topic") -> list[str]:
    """Build a warning that counts and names the ids, or none if there are no ids."""
    return [f"{prefix} {count_of(len(ids), noun)} ({name_some(ids)})."] if ids else []
