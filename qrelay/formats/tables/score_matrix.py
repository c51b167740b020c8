"""Read a matrix of scores, with topics in rows and runs in columns, as a spreadsheet saves it."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.formats.io.delimited import (
    SAMPLE_LINES,
    Row,
    list_delimiters,
    read_csv,
    sniff_delimiter,
)
from qrelay.formats.io.fields import TOPIC, find_roles
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.limits import MB
from qrelay.formats.io.opening import open_file
from qrelay.formats.io.text import read_lines
from qrelay.formats.tables.numbers import is_number, parse_numbers
from qrelay.wording import count_of, shorten

MAX_BYTES = 128 * MB
_LAYOUT = "Give each topic a row and each run a column."
_HEADINGS = {
    "topic": f"{TOPIC} topic topics query queries id number num no index unnamed0",
    "run": "run runs runid runname system systems tag",
    "summary": "all mean average avg median total overall",
}
_MISSING = ("", "na", "nan", "n/a", "#n/a", "null", "none", "-")


class ScoreMatrix(NamedTuple):
    """Scores with shape (topics, runs), and notes on what was skipped in the file."""

    scores: NDArray[np.float64]
    notes: list[str]


def read_score_matrix(path: Path) -> ScoreMatrix:
    """Read the scores, skipping labels and summary rows and columns.

    The matrix is transposed if the header says that its rows are runs.
    """
    with open_file(path) as file:
        header, rows = _find_table(file, _split_rows(file))
    summaries = [row for row in rows if _has_role(row[1][0], "summary")]
    rows = [row for row in rows if row not in summaries]
    notes = [f"Line {line} ({cells[0]}) was skipped as a summary." for line, cells in summaries]
    if not rows:
        raise file.error(f"holds no scores. {_LAYOUT}")
    cells = np.array([[cell.encode() for cell in row] for _, row in rows], object)
    values = parse_numbers(cells.ravel()).reshape(cells.shape)
    lines = [line for line, _ in rows]
    labels = _find_label_columns(file, header, cells, values)
    ids = [index for index in labels if not index or _is_id_heading(header[index])]
    if not any(header) and (values[:, 0] % 1 == 0).all() and (values[:, 0] > 1).any():
        # Judgments and runs begin with topic numbers too, and repeat them.
        ids = ids or [0]
    _refuse_duplicates(file, lines, cells[:, ids])
    skipped = [index for index, name in enumerate(header) if _has_role(name, "summary")]
    notes += [f"Column {header[index]} was skipped as a summary." for index in skipped]
    empty = [index for index, name in enumerate(header) if not name and not any(cells[:, index])]
    runs = np.setdiff1d(range(len(header)), labels + skipped + empty)
    for row, run in np.argwhere(~np.isfinite(values[:, runs]))[:1]:
        raise file.error(
            f"the score in column {header[runs[run]] or runs[run] + 1} is "
            f"{shorten(rows[row][1][runs[run]])!r}, which is not a number. "
            "Every run needs a score on every topic: 0 if it omits the topic.",
            lines[row],
        )
    is_transposed = any(_has_role(header[index], "run") for index in labels)
    return ScoreMatrix(values[:, runs].T if is_transposed else values[:, runs], notes)


def _split_rows(file: InputFile) -> list[Row]:
    lines = list(read_lines(file, max_bytes=MAX_BYTES))
    sample = [line for line in lines if line.strip(" \t\r\n,;")][:SAMPLE_LINES]
    candidates = list_delimiters(file, " ")
    delimiter = sniff_delimiter(sample, lambda cells: sum(map(is_number, cells)), candidates)
    rows = read_csv(file, (line.strip(" \r\n") + "\n" for line in lines), delimiter)
    return [(line, cells) for line, cells in rows if not _is_comment(cells)]


def _is_comment(cells: list[str]) -> bool:
    """Return whether a row starts with `#` and is neither a row of scores nor their header."""
    is_marked = cells[0].startswith("# ") or (cells[0].startswith("#") and not any(cells[1:]))
    return is_marked and not _has_scores(cells)


def _find_table(file: InputFile, rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the header (blank if there is none) and the rows below it, padded to one width."""
    sample = [_trim(cells) for _, cells in rows[:SAMPLE_LINES]]
    widths = Counter(map(len, filter(_has_scores, sample)))
    if not widths:
        raise file.error(f"holds no table of scores. {_LAYOUT}")
    width = max(widths, key=lambda width: (widths[width], width))
    header, first = _find_header(sample, width)
    width = max(width, len(header))
    for line, cells in rows[first:]:
        if any(cells[width:]):
            raise file.error(
                f"found {count_of(len(cells), 'field')} where other lines have {width}.", line
            )
    # R leaves the column of row names without a heading.
    header = [""] * (width - len(header)) + header
    return header, [(line, (cells + [""] * width)[:width]) for line, cells in rows[first:]]


def _find_header(sample: list[list[str]], width: int) -> tuple[list[str], int]:
    """Return the header, if any, and the index of the first row. Narrower rows are titles."""
    wide = [index for index, cells in enumerate(sample) if len(cells) >= max(width - 1, 2)]
    full = [index for index in wide if len(sample[index]) >= width]
    first = next(index for index in full if _has_scores(sample[index]))
    if _is_numeric_header(sample[first], sample[first + 1 :]):
        return sample[first], first + 1
    # Every line below the header is a row, even if it is malformed.
    for index in reversed([index for index in wide if index < first]):
        if not any(map(is_number, sample[index][:2])):
            return sample[index], index + 1
    return [], next(
        index for index in range(first + 1) if index == first or is_number(sample[index][0])
    )


def _trim(cells: list[str]) -> list[str]:
    return cells[: max((index + 1 for index, cell in enumerate(cells) if cell), default=0)]


def _has_scores(cells: list[str]) -> bool:
    scores = [cell for cell in cells[1:] if cell.lower() not in _MISSING]
    return 0 < len(scores) <= 2 * sum(map(is_number, scores))


def _is_numeric_header(cells: list[str], below: list[list[str]]) -> bool:
    """Return whether a row of numbers is a header, such as 1, 2, 3 above fractional scores."""
    if _is_id_heading(cells[0]):
        return True
    names = cells[1:]
    has_fractions = any(not cell.isdigit() for row in below for cell in row[1:])
    counts_up = any(names == list(map(str, range(n, n + len(names)))) for n in (0, 1, 2))
    return counts_up and has_fractions and (not cells[0] or names[-1] != "1")


def _find_label_columns(
    file: InputFile, header: list[str], cells: NDArray[np.object_], values: NDArray[np.float64]
) -> list[int]:
    """Find the columns that hold row labels rather than scores."""
    labels = [
        index
        for index, name in enumerate(header)
        if _is_id_heading(name) or _is_text(cells[:, index], values[:, index])
    ]
    first = next((index for index in range(len(header)) if any(cells[:, index])), 0)
    ids, others = values[:, first], values[:, first + 1 :]
    if first in labels or not (ids % 1 == 0).all() or len(set(ids)) < len(ids) or ids.max() <= 1:
        return labels
    if (others % 1 > 0).any() or (any(header) and not header[first]):
        return [first, *labels]
    if not labels:
        raise file.error(
            "its first column could hold topics or scores. "
            "Begin the table with a column of topic ids, headed 'topic'."
        )
    return labels


def _is_text(cells: NDArray[np.object_], values: NDArray[np.float64]) -> bool:
    words = [cell.decode().lower() for cell in cells[np.isnan(values)]]
    named = [word for word in words if word not in _MISSING and any(map(str.isalpha, word))]
    return 2 * len(named) > len(cells)


def _refuse_duplicates(file: InputFile, lines: list[int], labels: NDArray[np.object_]) -> None:
    """Refuse duplicate row labels, so that a table in long format is not read as wide."""
    columns = [column for column in labels.T.tolist() if any(column)]
    if not columns or any(len(set(column)) == len(column) for column in columns):
        return
    seen = set()
    for line, label in zip(lines, columns[0], strict=True):
        if label in seen:
            raise file.error(f"{shorten(label.decode())!r} heads a second row. {_LAYOUT}", line)
        seen.add(label)


def _is_id_heading(name: str) -> bool:
    return _has_role(name, "topic") or _has_role(name, "run")


def _has_role(name: str, role: str) -> bool:
    return role in find_roles([name], _HEADINGS)
