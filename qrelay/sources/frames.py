"""Data frames and lists of records as named columns, with no import of pandas or Polars."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import IOBase
from itertools import chain, islice
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from qrelay.data.runs import Run
from qrelay.errors import InputError

Column = NDArray[Any]
# These can be iterated over, but give no records and no sources.
_NOT_LISTS = (str, bytes, Mapping, IOBase)


class Frame(NamedTuple):
    """A table in memory. A column is converted only when it is asked for."""

    names: Sequence[str]
    length: int
    take_column: Callable[[int], Column]


def is_data_frame(source: object) -> bool:
    """Say whether this is a table of pandas, Polars or Arrow."""
    return hasattr(source, "shape") and hasattr(source, "columns")


def is_record(item: object) -> bool:
    """Say whether this is one row with named fields: a named tuple, a dataclass or a dictionary."""
    if isinstance(item, Mapping):
        return not all(isinstance(value, Mapping) for value in item.values())
    is_dataclass = dataclasses.is_dataclass(item) and not isinstance(item, Run)
    return is_dataclass or (isinstance(item, tuple) and hasattr(item, "_fields"))


def load_frame(source: Any, what: str) -> Frame:
    """Give the columns of a data frame or of records. `what` names them in messages."""
    if not is_data_frame(source):
        return _load_records(list(_require_iterable(source, what)), what)
    if not hasattr(source, "iloc"):
        names = getattr(source, "column_names", None) or source.columns
        return Frame(names, len(source), lambda index: np.asarray(source[names[index]]))
    # Ids may have been made the index, as by set_index or groupby.
    if levels := [name for name in source.index.names if name and name not in source.columns]:
        source = source.reset_index(levels)
    names = list(map(str, source.columns))
    return Frame(names, len(source), lambda index: np.asarray(source.iloc[:, index]))


def iterate_records(source: Any, what: str) -> Iterator[Mapping[str, Any]]:
    """Yield each row of a data frame, or each record, as a dictionary."""
    if is_data_frame(source):
        names, _, take_column = load_frame(source, what)
        rows = zip(*(take_column(index).tolist() for index in range(len(names))), strict=True)
        yield from (dict(zip(names, row, strict=True)) for row in rows)
        return
    for record in _require_iterable(source, what):
        if isinstance(record, Mapping):
            yield record
        else:
            yield {name: getattr(record, name) for name in _list_fields(record, what)}


def is_missing(value: object) -> bool:
    """Say whether a value is None, NaN, or pandas' NA or NaT."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


def _load_records(records: list[Any], what: str) -> Frame:
    if not records:
        raise InputError(f"{what}: has no rows. An iterator can be read only once.")
    names = _list_fields(records[0], what)
    getter = itemgetter if isinstance(records[0], Mapping) else attrgetter

    def take_column(index: int) -> Column:
        try:
            return np.fromiter(map(getter(names[index]), records), object, len(records))
        except (AttributeError, LookupError, TypeError):
            raise InputError(f"{what}: not every record has a {names[index]}.") from None

    return Frame(list(map(str, names)), len(records), take_column)


def _list_fields(record: Any, what: str) -> Sequence[str]:
    if isinstance(record, Mapping):
        return list(record)
    if not is_record(record):
        raise TypeError(
            f"{what}: a record must be a named tuple, a dataclass or a dictionary, so that its "
            f"fields have names. Found {type(record).__name__}."
        )
    return getattr(record, "_fields", None) or [field.name for field in dataclasses.fields(record)]


def _require_iterable(source: object, what: str) -> Iterable[Any]:
    if not isinstance(source, Iterable) or isinstance(source, _NOT_LISTS):
        raise TypeError(
            f"{what}: expected a path, a data frame or records, and found {type(source).__name__}."
        )
    return source


def peek(items: Iterable[Any]) -> tuple[list[Any], Iterator[Any]]:
    """Give a list of the first item, if there is one, and an iterator that still has it."""
    rest = iter(items)
    head = list(islice(rest, 1))
    return head, chain(head, rest)


def list_sources(sources: Any) -> Iterable[Any]:
    """Tell one source, which may be a list of records, from a list of sources."""
    is_one = isinstance(sources, _NOT_LISTS) or is_data_frame(sources)
    if is_one or not isinstance(sources, Iterable):
        return [sources]
    head, items = peek(sources)
    return [items] if any(isinstance(item, tuple) or is_record(item) for item in head) else items
