"""Say what a file holds and what is odd in it, for `qrelay inspect` and the upload page."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from qrelay.data.documents import Document
from qrelay.data.ids import decode_ids
from qrelay.data.pools import DEEPEST_RANK, DEFAULT_DEPTH
from qrelay.data.qrels import Qrels
from qrelay.data.runs import Run
from qrelay.data.topics import Topic
from qrelay.formats.tables.numbers import parse_numbers
from qrelay.wording import count_of, name_some


class Description(NamedTuple):
    summary: str
    warnings: list[str]


def describe_run(run: Run, topics: Collection[str] | None = None) -> Description:
    """`topics` are those that the run should answer."""
    lengths = np.diff(run.bounds)
    same_topic = np.diff(np.repeat(np.arange(len(lengths)), lengths)) == 0
    tied = same_topic & (np.diff(run.scores) == 0)
    warnings = [*run.notes]
    if count := np.count_nonzero(np.r_[tied, False] | np.r_[False, tied]):
        warnings.append(f"{count:,} documents have tied scores, and go by descending id.")
    if run.stated_ranks is not None:
        ranks = parse_numbers(run.stated_ranks)
        misranked = np.flatnonzero(same_topic & ~tied & (ranks[1:] < ranks[:-1]))
        places = np.unique(np.searchsorted(run.bounds, misranked, "right") - 1)
        found = [run.topics[place] for place in places]
        warnings += _listed("Ranks disagree with scores, and the scores decide, in", found)
    deep = [t for t, length in zip(run.topics, lengths, strict=True) if length > DEEPEST_RANK]
    warnings += _listed(f"A campaign keeps only the top {DEEPEST_RANK:,} documents of", deep)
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
    if qrels.draws:
        targets = sorted(Counter(qrels.targets().values()).items())
        summary += f" Topics by target: {', '.join(f'{t} ({n:,})' for t, n in targets)}."
    barren = [t for t, grades in qrels.grades.items() if max(grades.values(), default=0) <= 0]
    warnings = [*qrels.notes, *_listed("Nothing is relevant in", barren)]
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
    alike = [topic.id for topic in topics if queries[topic.query, topic.reformulation] > 1]
    warnings = _listed("Another topic has the same query as", alike)
    return Description(summary, warnings + compare_topics([t.id for t in topics], expected))


def describe_documents(documents: Iterable[Document]) -> Description:
    """Takes the same memory whatever the size of the corpus."""
    count = pages = empty = 0
    examples: list[str] = []
    for document in documents:
        count += 1
        pages += document.is_html
        if not (document.title or document.text):
            empty += 1
            examples = [*examples, document.id][:3]
    summary = count_of(count, "document") + (f", {pages:,} in HTML." if pages else ".")
    oddity = f"There is no text in {count_of(empty, 'document')}, such as {name_some(examples)}."
    return Description(summary, [oddity] if empty else [])


def compare_topics(found: Collection[str], expected: Collection[str] | None) -> list[str]:
    if expected is None:
        return []
    have, want = set(found), set(expected)
    return [
        *_listed("Missing:", [topic for topic in expected if topic not in have]),
        *_listed("Not asked for, and left out:", [topic for topic in found if topic not in want]),
    ]


def pooled_documents(run: Run, topics: Iterable[str], depth: int = DEFAULT_DEPTH) -> set[str]:
    return {id_ for topic in topics for id_ in decode_ids(run.documents[run.rows(topic)][:depth])}


def find_textless(pooled: Collection[str], documents: Iterable[Document]) -> list[str]:
    """A sentence on the pooled documents that could not be judged, if there are any."""
    supplied = {document.id for document in documents if document.title or document.text}
    missing = sorted(id_ for id_ in pooled if id_ not in supplied)
    return _listed("There is no text for", missing, "pooled document")


def _listed(lead: str, ids: Collection[str], noun: str = "topic") -> list[str]:
    return [f"{lead} {count_of(len(ids), noun)} ({name_some(ids)})."] if ids else []
