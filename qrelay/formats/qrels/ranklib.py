"""Read the judgment lists of RankLib and other learning-to-rank tools."""

import re
from collections.abc import Iterator

from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.text import peek_text, read_lines
from qrelay.wording import shorten

NAMES = ("grade", "qid", "document", "comment")
_START = re.compile(r"^[ \t]*(#|[-+\d.]+)[ \t]*qid:\S", re.MULTILINE)
# Any features come before the #. The document may have a label, such as LETOR's "docid =".
_LABEL = r"(?:(?i:doc[_-]?(?:id|no))\s*[=:]\s*|\w+\s+=\s+)"
_LINE = re.compile(rf"(\S+)\s+qid:([^\s#]+)[^#]*+#\s*{_LABEL}?(\S+)\s*(.*)")


def is_ranklib(file: InputFile) -> bool:
    return bool(_START.search(peek_text(file)))


def read_ranklib_rows(file: InputFile) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Yield each line's number, and its cells in the order of `NAMES`."""
    for number, line in enumerate(
        map(str.strip, read_lines(file, max_bytes=limits.TABLE_BYTES)), 1
    ):
        if match := _LINE.fullmatch(line):
            yield number, match.groups()
        elif line and not line.startswith("#"):
            raise file.error(
                f"found {shorten(line)!r}. Each line of a RankLib list needs a grade, a query's id "
                "and, after #, the document's id: 2 qid:7 # doc9.",
                number,
            )
