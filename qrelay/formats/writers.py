"""Write the field's formats, a line at a time, so that a file of any size can be streamed."""

import csv
import html
import io
from collections.abc import Iterable, Iterator

from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.data.runs import Run
from qrelay.data.topics import Topic, sort_topics
from qrelay.formats.tables.numbers import is_number

_FORMULA_STARTS = ("=", "+", "-", "@")


def qrels_lines(qrels: Qrels) -> Iterator[str]:
    """Judgments in the layout of their kind, which `read_qrels` reads back."""
    if qrels.kind == QrelsKind.PROBABILITIES:
        forecasts = (f for by in qrels.probabilities.values() for f in by.values())
        levels = next((len(forecast.at_least) for forecast in forecasts), 1)
        at_least = (f"at_least_{grade}" for grade in range(1, levels + 1))
        yield _line("topic", "document", "grade", "probability", *at_least)
    for topic in sort_topics(qrels.grades):
        for document in sorted(qrels.grades[topic]):
            for fields in _judgment_fields(qrels, topic, document):
                yield _line(_one_word(topic), *fields)


def _judgment_fields(qrels: Qrels, topic: str, document: str) -> list[tuple[object, ...]]:
    grade = qrels.grades[topic][document]
    match qrels.kind:
        case QrelsKind.PRELS:
            return [(document, grade, *qrels.draws[topic][document])]
        case QrelsKind.STRATIFIED:
            return [(0, document, qrels.strata[topic][document], grade)]
        case QrelsKind.SUBTOPICS:
            by = qrels.subtopics[topic][document]
            # ndeval stops at a negative grade.
            return [(subtopic, document, max(0, by[subtopic])) for subtopic in sort_topics(by)]
        case QrelsKind.SESSION:
            second = qrels.second_grades.get(topic, {}).get(document, -1)
            return [(0, document, f"{grade}:{second}")]
        case QrelsKind.PROBABILITIES:
            relevant, at_least = qrels.probabilities[topic][document]
            return [(document, grade, *(f"{chance:.12g}" for chance in (relevant, *at_least)))]
    return [(0, document, grade)]


def run_lines(run: Run) -> Iterator[str]:
    tag = _one_word(run.name)
    for topic in run.topics:
        documents, scores = run.ranking(topic)
        word = _one_word(topic)
        for rank, (document, score) in enumerate(zip(documents, scores.tolist(), strict=True), 1):
            yield f"{word} Q0 {document} {rank} {score} {tag}\n"


def topic_lines(topics: Iterable[Topic]) -> Iterator[str]:
    """TREC's SGML, with tags of our own for a reformulation and for subtopics."""
    for topic in topics:
        yield "<top>\n"
        yield f"<num> Number: {_escape(_one_word(topic.id))}\n"
        yield f"<title> {_escape(topic.query)}\n"
        if topic.reformulation:
            yield f"<reformulation> {_escape(topic.reformulation)}\n"
        yield f"\n<desc> Description:\n{_escape(topic.description)}\n"
        yield f"\n<narr> Narrative:\n{_escape(topic.narrative)}\n"
        for subtopic in topic.subtopics:
            yield f'<subtopic number="{html.escape(subtopic.id)}"> {_escape(subtopic.text)}\n'
        yield "</top>\n\n"


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_as_inert_cell, row))
        yield line.getvalue().removesuffix("\r\n") + "\n"


def _as_inert_cell(cell: object) -> object:
    if not isinstance(cell, str) or is_number(cell):
        return cell
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def _line(*fields: object) -> str:
    return " ".join(map(str, fields)) + "\n"


def _one_word(text: str) -> str:
    return "_".join(text.split())


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
