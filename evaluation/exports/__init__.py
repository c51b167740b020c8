"""The files that leave a campaign. Each is made from the log when it is asked for."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from evaluation.qrels import plain_qrels
from evaluation.record import Record
from qrelay.formats.writers import qrels_lines


class Export(NamedTuple):
    write: Callable[[Record], Iterable[str]]


EXPORTS = {"qrels": Export(lambda record: qrels_lines(plain_qrels(record.graded)))}
