"""Read qrels whose second column varies, since it holds subtopics or judging rounds."""

from dataclasses import replace

from qrelay.data.qrels import ByPair, Qrels, QrelsKind
from qrelay.data.topics import sort_topics
from qrelay.formats.tables.pairs import Pairs
from qrelay.wording import count_of

_ROUNDS_NOTE = (
    "Column 2 could be a judging round or a subtopic. Only diversity measures and campaigns read "
    "it as a subtopic."
)


def read_subtopics(pairs: Pairs, subtopics: list[str], grades: list[int]) -> Qrels:
    return Qrels.from_subtopics(_group(pairs, subtopics, grades))


def read_rounds(pairs: Pairs, rounds: list[str], grades: list[int]) -> Qrels:
    """Read qrels in which a document's latest round gives its grade."""
    table = _group(pairs, rounds, grades)
    if changed := sum(len(set(by.values())) > 1 for by in _list_documents(table)):
        note = f"The latest round counts where rounds differ: {count_of(changed, 'document')}."
        pairs.columns.table.notes.append(note)
    order = {name: place for place, name in enumerate(_sort_rounds(set(rounds)))}
    return Qrels(
        {
            topic: {document: by[max(by, key=order.__getitem__)] for document, by in judged.items()}
            for topic, judged in table.items()
        }
    )


def read_either(pairs: Pairs, labels: list[str], grades: list[int]) -> Qrels:
    """Read a column that could be either. `subtopics` is filled, whichever kind is likelier."""
    qrels = read_subtopics(pairs, labels, grades)
    if not qrels.has_several_subtopics:
        return replace(qrels, kind=QrelsKind.PLAIN)
    if _look_like_subtopics(qrels.subtopics):
        return qrels
    if _ROUNDS_NOTE not in (notes := pairs.columns.table.notes):
        notes.append(_ROUNDS_NOTE)
    return replace(qrels, kind=QrelsKind.PLAIN)


def _look_like_subtopics(table: ByPair[dict[str, int]]) -> bool:
    """Look for differing grades, a grade under every subtopic, or a list of what is covered."""
    documents = _list_documents(table)
    return (
        any(len(set(by.values())) > 1 for by in documents)
        or all(len(set(map(frozenset, judged.values()))) == 1 for judged in table.values())
        or all(grade == 1 for by in documents for label, grade in by.items() if label != "0")
    )


def _list_documents(table: ByPair[dict[str, int]]) -> list[dict[str, int]]:
    return [by for judged in table.values() for by in judged.values()]


def _sort_rounds(rounds: set[str]) -> list[str]:
    try:
        return sorted(rounds, key=float)
    except ValueError:
        return sort_topics(rounds)


def _group(pairs: Pairs, labels: list[str], grades: list[int]) -> ByPair[dict[str, int]]:
    table: ByPair[dict[str, int]] = {topic: {} for topic in pairs.topics}
    rows = zip(pairs.iterate_topics(), pairs.documents, labels, grades, strict=True)
    for row, (topic, document, label, grade) in enumerate(rows):
        earlier = table[topic].setdefault(document, {}).setdefault(label, grade)
        if earlier != grade:
            raise pairs.conflict_error(row, "grade", earlier, grade)
    return table
