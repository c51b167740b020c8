"""A table of scores, with topics in rows and runs in columns, as a spreadsheet saves it."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.formats.io.delimited import read_csv, split_line
from qrelay.formats.io.fields import TOPIC, find_roles
from qrelay.formats.io.files import InputFile, open_file
from qrelay.formats.io.limits import MB
from qrelay.formats.io.text import read_lines
from qrelay.formats.tables.numbers import is_number, parse_numbers
from qrelay.wording import count_of, shorten

MOST_BYTES = 128 * MB
_LAYOUT = "Give each topic a row and each run a column."
_HEADINGS = {
    "topic": f"{TOPIC} topic topics query queries id number num no index unnamed0",
    "run": "run runs runid runname system systems tag",
    "summary": "all mean average avg median total overall",
}
_MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none", "-")
_SAMPLE_LINES = 40

Row = tuple[int, list[str]]


class ScoreMatrix(NamedTuple):
    # Topics by runs.
    scores: NDArray[np.float64]
    # What was skipped.
    notes: list[str]


def read_score_matrix(path: Path) -> ScoreMatrix:
    with open_file(path) as source:
        header, rows = _find_table(source, _split_rows(source))
    summaries = [row for row in rows if _heads(row[1][0], "summary")]
    rows = [row for row in rows if row not in summaries]
    notes = [f"Line {line} ({cells[0]}) was skipped as a summary." for line, cells in summaries]
    if not rows:
        raise source.error(f"holds no scores. {_LAYOUT}")
    cells = np.array([[cell.encode() for cell in row] for _, row in rows], object)
    values = parse_numbers(cells.ravel()).reshape(cells.shape)
    lines = [line for line, _ in rows]
    labels = _label_columns(source, header, cells, values)
    ids = [place for place in labels if not place or _heads_ids(header[place])]
    if not any(header) and (values[:, 0] % 1 == 0).all() and (values[:, 0] > 1).any():
        # Judgments and runs begin with topic numbers too, and repeat them.
        ids = ids or [0]
    _refuse_repeats(source, lines, cells[:, ids])
    skipped = [place for place, name in enumerate(header) if _heads(name, "summary")]
    notes += [f"Column {header[place]} was skipped as a summary." for place in skipped]
    empty = [place for place, name in enumerate(header) if not name and not any(cells[:, place])]
    runs = np.setdiff1d(range(len(header)), labels + skipped + empty)
    for row, run in np.argwhere(~np.isfinite(values[:, runs]))[:1]:
        raise source.error(
            f"the score in column {header[runs[run]] or runs[run] + 1} is "
            f"{shorten(rows[row][1][runs[run]])!r}, which is not a number. "
            "Every run needs a score on every topic: 0 if it omits the topic.",
            lines[row],
        )
    is_turned = any(_heads(header[place], "run") for place in labels)
    return ScoreMatrix(values[:, runs].T if is_turned else values[:, runs], notes)


def _split_rows(source: InputFile) -> list[Row]:
    lines = list(read_lines(source, most=MOST_BYTES))
    sample = [line for line in lines if line.strip(" \t\r\n,;")][:_SAMPLE_LINES]
    delimiter = max(
        ["\t", ";", ",", "|", " "],
        key=lambda d: sum(is_number(cell) for line in sample for cell in split_line(line, d)),
    )
    rows = read_csv(source, (line.strip(" \r\n") + "\n" for line in lines), delimiter)
    return [(line, cells) for line, cells in rows if not cells[0].startswith("# ")]


def _find_table(source: InputFile, rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The header, blank if there is none, and the rows below it, all of one width."""
    sample = [_trim(cells) for _, cells in rows[:_SAMPLE_LINES]]
    widths = Counter(map(len, filter(_holds_scores, sample)))
    if not widths:
        raise source.error(f"holds no table of scores. {_LAYOUT}")
    width = max(widths, key=lambda width: (widths[width], width))
    header, first = _find_header(sample, width)
    width = max(width, len(header))
    for line, cells in rows[first:]:
        if any(cells[width:]):
            raise source.error(
                f"found {count_of(len(cells), 'field')} where other lines have {width}.", line
            )
    # R leaves the column of row names without a heading.
    header = [""] * (width - len(header)) + header
    return header, [(line, (cells + [""] * width)[:width]) for line, cells in rows[first:]]


def _find_header(sample: list[list[str]], width: int) -> tuple[list[str], int]:
    """The header, if any, and the place of the first row. Titles are narrower than the table."""
    wide = [place for place, cells in enumerate(sample) if len(cells) >= max(width - 1, 2)]
    full = [place for place in wide if len(sample[place]) >= width]
    first = next(place for place in full if _holds_scores(sample[place]))
    if _numbers_the_runs(sample[first], sample[first + 1 :]):
        return sample[first], first + 1
    # All that lies below the header is a row, however faulty.
    for place in reversed([place for place in wide if place < first]):
        if not any(map(is_number, sample[place][:2])):
            return sample[place], place + 1
    return [], next(
        place for place in range(first + 1) if place == first or is_number(sample[place][0])
    )


def _trim(cells: list[str]) -> list[str]:
    return cells[: max((place + 1 for place, cell in enumerate(cells) if cell), default=0)]


def _holds_scores(cells: list[str]) -> bool:
    scores = [cell for cell in cells[1:] if cell.lower() not in _MISSING]
    return 0 < len(scores) <= 2 * sum(map(is_number, scores))


def _numbers_the_runs(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row of numbers is a header: 1, 2, 3 or the like, above fractions."""
    if _heads_ids(cells[0]):
        return True
    names = cells[1:]
    has_fractions = any(not cell.isdigit() for row in below for cell in row[1:])
    counts_up = any(names == list(map(str, range(n, n + len(names)))) for n in (0, 1, 2))
    return counts_up and has_fractions and (not cells[0] or names[-1] != "1")


def _label_columns(
    source: InputFile, header: list[str], cells: NDArray[np.object_], values: NDArray[np.float64]
) -> list[int]:
    """The columns that name or describe the rows."""
    labels = [
        place
        for place, name in enumerate(header)
        if _heads_ids(name) or _is_text(cells[:, place], values[:, place])
    ]
    first = next((place for place in range(len(header)) if any(cells[:, place])), 0)
    ids, others = values[:, first], values[:, first + 1 :]
    if first in labels or not (ids % 1 == 0).all() or len(set(ids)) < len(ids) or ids.max() <= 1:
        return labels
    if (others % 1 > 0).any() or (any(header) and not header[first]):
        return [first, *labels]
    if not labels:
        raise source.error(
            "its first column could hold topics or scores. "
            "Begin the table with a column of topic ids, headed 'topic'."
        )
    return labels


def _is_text(cells: NDArray[np.object_], values: NDArray[np.float64]) -> bool:
    words = [cell.decode().lower() for cell in cells[np.isnan(values)]]
    named = [word for word in words if word not in _MISSING and any(map(str.isalpha, word))]
    return 2 * len(named) > len(cells)


def _refuse_repeats(source: InputFile, lines: list[int], labels: NDArray[np.object_]) -> None:
    """A long table, with a row for each topic and run, must not pass for a wide one."""
    columns = [column for column in labels.T.tolist() if any(column)]
    if not columns or any(len(set(column)) == len(column) for column in columns):
        return
    seen = set()
    for line, label in zip(lines, columns[0], strict=True):
        if label in seen:
            raise source.error(f"{shorten(label.decode())!r} heads a second row. {_LAYOUT}", line)
        seen.add(label)


def _heads_ids(name: str) -> bool:
    return _heads(name, "topic") or _heads(name, "run")


def _heads(name: str, role: str) -> bool:
    return role in find_roles([name], _HEADINGS)
