"""Read topics with one per line: a table, Million Query's colons, or a plain list of queries."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from qrelay.formats.io.delimited import (
    DELIMITERS,
    SAMPLE_LINES,
    Row,
    list_delimiters,
    read_csv,
    sniff_delimiter,
    split_line,
)
from qrelay.formats.io.fields import find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.headers import is_header, score_row
from qrelay.formats.io.mapping import FieldMapping
from qrelay.formats.io.record import RecordSource
from qrelay.formats.io.records import map_objects
from qrelay.formats.io.table_records import open_table_records
from qrelay.formats.topics.roles import SCHEMA
from qrelay.wording import shorten

LAYOUT = "Give each line a topic id, a tab and the query."
_NUMBERED = re.compile(r"\s*([A-Za-z_-]{0,12})\d[\w.-]* +\S")
_PLAIN_HEADINGS = "query queries querytext searchterm searchterms searchquery"
_LIST_HEADINGS = f"{_PLAIN_HEADINGS} {SCHEMA.roles['query']} topics questions"
_TITLE_LINES = 10


def open_lines(file: InputFile, lines: list[str], mapped: FieldMapping) -> RecordSource:
    """Open the topics in the lines of a file that is neither JSON nor markup."""
    delimiter = _find_delimiter(file, lines, mapped)
    if delimiter in DELIMITERS:
        return open_table_records(file, lines, delimiter, SCHEMA, mapped)
    texts: Iterable[tuple[int, str]] = enumerate(lines, 1)
    if file.converted_from:  # A cell may hold line breaks.
        texts = ((n, ",".join(filter(None, cells))) for n, cells in read_csv(file, lines, ","))
    rows = [(n, text.strip().replace("\n", " ")) for n, text in texts if _has_content(text)]
    if not delimiter:
        return RecordSource(
            "List of queries", map_objects(file, _list_queries(file, rows), SCHEMA, mapped)
        )
    layout = "Ids and queries, separated by " + ("colons" if delimiter == ":" else "a space")
    return RecordSource(
        layout, map_objects(file, _split_ids(file, rows, delimiter), SCHEMA, mapped)
    )


def _has_content(line: str) -> bool:
    """Return whether a line is neither blank nor a comment. A query may start with `#`."""
    return bool(line.strip(" \t\r\n,;#")) and not line.startswith(("# ", "##"))


def _is_csv(file: InputFile) -> bool:
    return bool(file.converted_from) or file.file_name.lower().endswith(".csv")


def _find_delimiter(file: InputFile, lines: list[str], mapped: FieldMapping) -> str:
    """Find what follows each topic's id. It is empty if the topics have none."""
    head = list(islice(filter(str.strip, lines), SAMPLE_LINES))
    sample = list(islice(filter(_has_content, lines), SAMPLE_LINES))
    candidates = list_delimiters(file, ":")
    delimiter = sniff_delimiter(head, lambda row: score_row(row, SCHEMA, mapped), candidates)
    if any(is_header(split_line(line, delimiter), SCHEMA, mapped) for line in head):
        return delimiter
    # In "Paris, France" the comma is part of a query.
    after_id = re.compile(
        rf'\s*(?:"[^"\s]+"|[^\s;,:|]*\d[^\s;,:|]*|[^\s;,:|]*(?=.\S)) *[{delimiter}]'
    )
    is_table = delimiter == "\t" or _is_csv(file) or mapped
    rows = [line for line in sample if any(split_line(line, delimiter)[1:])]
    rows = [line for line in sample if delimiter in line.strip()] if delimiter == "\t" else rows
    count = len(rows) if is_table else sum(bool(after_id.match(line)) for line in rows)
    if count and 2 * count >= len(sample):
        return delimiter
    prefixes = Counter(match[1] for match in map(_NUMBERED.match, sample) if match)
    numbered = max(prefixes.values(), default=0)
    return " " if numbered and numbered >= max(len(sample) - 2, len(sample) * 2 / 3) else ""


def _list_queries(file: InputFile, rows: list[tuple[int, str]]) -> Iterator[tuple[int, dict]]:
    first = [text for _, text in rows[:3]]
    # Below the first line, a word such as "text" is more likely to be a query than a heading.
    heading = find_roles(first, {"query": _PLAIN_HEADINGS})
    start = (heading or find_roles(first[:1], {"query": _LIST_HEADINGS})).get("query", -1) + 1
    is_csv = _is_csv(file) and not file.converted_from
    for line, text in rows[start:]:
        if text.startswith('{"'):
            raise file.error("this line is JSON, but the first is not. Remove what is not.", line)
        if is_csv and text.startswith('"') and text.rstrip(",;").endswith('"'):
            text = next(read_csv(file, [text.rstrip(",;")], ",", line), (line, [""]))[1][0]
        elif is_csv:
            text = text.rstrip(",;")
        if text:
            yield line, {"query": text}


def _split_ids(
    file: InputFile, lines: list[tuple[int, str]], delimiter: str
) -> Iterator[tuple[int, dict]]:
    rows = [(number, text.split(delimiter)) for number, text in lines]
    is_title = [_is_title(cells, delimiter) for _, cells in rows[:_TITLE_LINES]]
    first = is_title.index(False) if False in is_title else 0
    header = next((row for _, row in rows[:first] if is_header(row, SCHEMA, {})), None)
    names = header if header and delimiter == ":" else _name_columns(rows[first:], delimiter)
    for line, cells in rows[first:]:
        if len(cells) < 2 or (delimiter == " " and not _NUMBERED.match(" ".join(cells))):
            if cells[0].startswith("#"):
                continue
            raise file.error(
                f"found {shorten(delimiter.join(cells))!r}, with no id. {LAYOUT}", line
            )
        if delimiter == " ":  # As in a numbered list.
            cells[0] = cells[0].rstrip(".")
        cells[len(names) - 1 :] = [delimiter.join(cells[len(names) - 1 :])]
        yield line, dict(zip(names, map(str.strip, cells), strict=False))


def _is_title(cells: list[str], delimiter: str) -> bool:
    if re.search(r"\d", cells[0]):
        return False
    return len(cells) < 2 or " " in cells[0] + delimiter or is_header(cells, SCHEMA, {})


def _name_columns(rows: list[Row], delimiter: str) -> list[str]:
    """Tell the layouts of Million Query and Session files apart."""
    widths = Counter(len(cells) for _, cells in rows)
    if delimiter == " " or 2 * sum(n for width, n in widths.items() if width > 2) <= len(rows):
        return ["id", "query"]
    if all(len(cells) < 3 or cells[1].strip().isdigit() for _, cells in rows):
        return ["id", "priority", "query"]
    return ["id", "query", "reformulation", *(["kind"] if min(widths) > 3 else [])]
