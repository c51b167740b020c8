"""Write runs, qrels, topics and CSV line by line, so that a file of any size can be streamed."""

import csv
import io
from collections.abc import Iterable, Iterator

from qrelay.data.qrels import INFERRED_GRADE_PREFIX, INFERRED_MARK, Qrels, QrelsKind, TopicTarget
from qrelay.data.runs import Run
from qrelay.data.topics import Topic, sort_topics
from qrelay.formats.tables.numbers import is_number

_FORMULA_STARTS = ("=", "+", "-", "@")


def choose_separator(topics: Iterable[str]) -> str:
    """Choose a space, as TREC's files have, unless only tabs would keep the topic ids whole."""
    return "\t" if any(len(topic.split()) > 1 or '"' in topic for topic in topics) else " "


def qrels_lines(qrels: Qrels, separator: str | None = None) -> Iterator[str]:
    """Yield the lines of judgments in the layout of their kind, as `read_qrels` reads them."""
    merged = qrels.with_inferred()
    separator = separator or choose_separator(merged.grades)
    if columns := _name_columns(qrels):
        target_columns = TopicTarget._fields if qrels.targets else ()
        yield _format_line(separator, "topic", "document", "grade", *columns, *target_columns)
    for topic in sort_topics(merged.grades):
        judged, target = qrels.grades.get(topic, {}), qrels.targets.get(topic, ())
        for document in sorted(merged.grades[topic]):
            for fields in _list_fields(merged, topic, document, document not in judged):
                yield _format_line(separator, _keep_on_one_line(topic), *fields, *target)


def _name_columns(qrels: Qrels) -> list[str]:
    """Name the columns after the grade, for the layouts that have a header."""
    if qrels.kind == QrelsKind.PROBABILITIES:
        rows = (row for by in qrels.probabilities.values() for row in by.values())
        levels = next((len(row.at_least) for row in rows), 1)
        return ["probability", *(f"at_least_{grade}" for grade in range(1, levels + 1))]
    return ["method", "probability", "min_grade"] if qrels.min_grade else []


def _list_fields(
    qrels: Qrels, topic: str, document: str, is_inferred: bool
) -> list[tuple[object, ...]]:
    mark, prefix = (INFERRED_MARK, INFERRED_GRADE_PREFIX) if is_inferred else ("0", "")
    grade = qrels.grades[topic][document]
    match qrels.kind:
        case QrelsKind.PRELS:
            min_grade = [qrels.min_grade] if qrels.min_grade else []
            return [(document, grade, *qrels.draws[topic][document], *min_grade)]
        case QrelsKind.STRATIFIED:
            return [(0, document, qrels.strata[topic][document], grade)]
        case QrelsKind.SUBTOPICS:
            by = qrels.subtopics[topic][document]
            # ndeval stops at a negative grade.
            return [(key, document, f"{prefix}{max(0, by[key])}") for key in sort_topics(by)]
        case QrelsKind.SESSION:
            second = qrels.second_grades.get(topic, {}).get(document, -1)
            return [(mark, document, f"{grade}:{second}")]
        case QrelsKind.PROBABILITIES:
            relevant, at_least = qrels.probabilities[topic][document]
            return [(document, grade, *(f"{value:.12g}" for value in (relevant, *at_least)))]
    return [(mark, document, grade)]


def run_lines(run: Run) -> Iterator[str]:
    """Yield the lines of a run in TREC's six columns."""
    tag, separator = "_".join(run.name.split()), choose_separator(run.topics)
    for topic in run.topics:
        documents, scores = run.ranking(topic)
        id_ = _keep_on_one_line(topic)
        for rank, (document, score) in enumerate(zip(documents, scores.tolist(), strict=True), 1):
            yield separator.join((id_, "Q0", document, str(rank), str(score), f"{tag}\n"))


def topic_lines(topics: Iterable[Topic]) -> Iterator[str]:
    """Yield topics in TREC's SGML, with extra tags for a reformulation and for subtopics."""
    for topic in topics:
        yield "<top>\n"
        yield f"<num> Number: {_escape(_keep_on_one_line(topic.id))}\n"
        yield f"<title> {_escape(topic.query)}\n"
        if topic.reformulation:
            yield f"<reformulation> {_escape(topic.reformulation)}\n"
        yield f"\n<desc> Description:\n{_escape(topic.description)}\n"
        yield f"\n<narr> Narrative:\n{_escape(topic.narrative)}\n"
        for subtopic in topic.subtopics:
            number = _escape(subtopic.id, quote=True)
            yield f'<subtopic number="{number}"> {_escape(subtopic.text)}\n'
        yield "</top>\n\n"


def csv_lines(rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Yield lines of CSV. An apostrophe escapes text that a spreadsheet would run as a formula."""
    for row in rows:
        line = io.StringIO()
        csv.writer(line).writerow(map(_escape_formula, row))
        yield line.getvalue().removesuffix("\r\n") + "\n"


def _escape_formula(cell: object) -> object:
    if not isinstance(cell, str) or is_number(cell):
        return cell
    is_formula = cell.startswith(("\t", "\r")) or cell.lstrip().startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def _format_line(separator: str, *fields: object) -> str:
    return separator.join(map(str, fields)) + "\n"


def _keep_on_one_line(topic: str) -> str:
    return topic if topic.isprintable() else " ".join(topic.split())


def _escape(text: str, quote: bool = False) -> str:
    import html

    return html.escape(text, quote)
