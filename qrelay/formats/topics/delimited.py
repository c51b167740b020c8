"""Parse topics with one per line: TSV, CSV, and the colons of Million Query and Session files."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from qrelay.data.topics import Topic
from qrelay.formats.io.delimited import read_csv, split_line
from qrelay.formats.io.fields import TOPIC_ROLES, find_roles
from qrelay.formats.io.files import InputFile
from qrelay.wording import count_of, shorten

Row = tuple[int, list[str]]
LAYOUT = "Give each line a topic id, a tab and the query."
_AFTER_ID = re.compile(r'\s*(?:"[^"\s]+"|[^\s;,:|{]+) *([\t;,:|])|\s*\d+( )')
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_HEADER_SEARCH_LINES = 10


def build_topic(fields: Mapping[str, str]) -> Topic:
    """Build a topic from named fields. Unrecognised fields become its categories."""
    names = list(fields)
    roles = {role: names[index] for role, index in _find_topic_roles(names).items()}
    known = {role: fields[name] for role, name in roles.items()}
    others = {n: text for n, text in fields.items() if n and text and n not in roles.values()}
    return Topic(
        id=known.get("id", ""),
        query=known.get("query", ""),
        description=known.get("description", ""),
        narrative=known.get("narrative", ""),
        categories=others,
        reformulation=known.get("reformulation", ""),
    )


def parse_topic_table(file: InputFile, lines: list[str]) -> Iterator[tuple[int, Topic]]:
    """Yield each topic, with its line number."""
    header, delimiter, start = _find_header(lines)
    delimiter = delimiter or _find_delimiter(file, lines)
    rows = _split_rows(file, lines[start:], delimiter, start + 1)
    if not header:
        rows = _drop_titles(rows)
        header = _name_columns(rows, delimiter)
    for line, cells in rows:
        # Only CSV can quote its delimiter, so elsewhere an extra one belongs to the query.
        last = len(header) - 1
        if header[last] == "query" and delimiter in "\t: " and len(cells) > last:
            cells = [*cells[:last], delimiter.join(cells[last:])]
        if len(cells) < 2 or any(cells[len(header) :]):
            raise file.error(
                f"found {count_of(len(cells), 'field')} where other lines have {len(header)}. "
                f"{LAYOUT} In CSV, put quotation marks around a query that holds the separator.",
                line,
            )
        yield line, build_topic(dict(zip(header, map(str.strip, cells), strict=False)))


def _find_topic_roles(names: list[str]) -> Mapping[str, int]:
    roles = dict(find_roles(names, TOPIC_ROLES))
    # A "topic" column holds the ids if there is a query column, and otherwise the queries.
    if topic := find_roles(names, {"id" if "query" in roles else "query": "topic"}):
        roles = {**topic, **roles}
    # Quepid has no ids: its judgments name the query itself.
    if "query" in roles and find_roles(names, {"need": "informationneed"}):
        roles.setdefault("id", roles["query"])
    return roles


def _find_header(lines: list[str]) -> tuple[list[str], str, int]:
    for number, line in enumerate(lines[:_HEADER_SEARCH_LINES], 1):
        for delimiter in "\t;,|:":
            names = split_line(line.strip("#\r\n"), delimiter)
            if {"id", "query"} <= _find_topic_roles(names).keys():
                return names, delimiter, number
    return [], "", 0


def _find_delimiter(file: InputFile, lines: list[str]) -> str:
    data_lines = [line for line in lines if line.strip(" \t\r\n,;") and not line.startswith("#")]
    if 2 * sum("\t" in line.strip() for line in data_lines) > len(data_lines):
        return "\t"
    matches = filter(None, map(_AFTER_ID.match, data_lines))
    for delimiter, count in Counter(match[1] or match[2] for match in matches).most_common(1):
        if 2 * count >= len(data_lines) or count > 2:
            return delimiter
    if not data_lines:
        raise file.error(f"is empty. {LAYOUT}")
    line = lines.index(data_lines[0]) + 1
    raise file.error(f"found {shorten(data_lines[0].strip())!r}, with no id. {LAYOUT}", line)


def _split_rows(file: InputFile, lines: list[str], delimiter: str, first_line: int) -> list[Row]:
    if delimiter in ",;|":
        rows = list(read_csv(file, lines, delimiter, first_line))
    else:
        numbered = enumerate(lines, first_line)
        rows = [(n, _unquote(line.rstrip().lstrip(" ").split(delimiter))) for n, line in numbered]
    return [(n, cells) for n, cells in rows if any(cells) and lines[n - first_line][0] != "#"]


def _unquote(cells: list[str]) -> list[str]:
    """Remove the quotation marks that a spreadsheet added. Any others are part of the query."""
    all_quoted = _QUOTED.fullmatch(cells[0])
    return [
        cell[1:-1].replace('""', '"')
        if (all_quoted or '""' in cell) and _QUOTED.fullmatch(cell)
        else cell
        for cell in cells
    ]


def _drop_titles(rows: list[Row]) -> list[Row]:
    """Drop the rows above the first topic: titles, and headers that are only partly recognised."""
    for index, (_, cells) in enumerate(rows[:_HEADER_SEARCH_LINES]):
        is_header = not re.search(r"\d", cells[0]) and bool(_find_topic_roles(cells))
        is_title = not any(cells[1:]) and not re.match(r"\s*\d+(\s|$)", cells[0])
        if not (is_header or is_title):
            return rows[index:]
    return rows


def _name_columns(rows: list[Row], delimiter: str) -> list[str]:
    """Infer the column names of a table that has no header."""
    widths = Counter(len(cells) for _, cells in rows)
    if delimiter == " " or not rows:
        return ["id", "query"]
    if delimiter != ":":
        width = widths.most_common(1)[0][0]
        return ["id", "query", *(f"column {number}" for number in range(3, width + 1))]
    if 2 * sum(count for width, count in widths.items() if width > 2) <= len(rows):
        return ["id", "query"]
    if all(len(cells) < 3 or cells[1].strip().isdigit() for _, cells in rows):
        return ["id", "priority", "query"]
    return ["id", "query", "reformulation", *(["kind"] if min(widths) > 3 else [])]
