"""A record of any table or JSON file, whose fields have roles."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import Schema, mapping_error

_MAX_STEPS = 20
_LIST_INDEX = re.compile(r"\.\d+\b")


class Record(NamedTuple):
    """A row or an object: the text of its fields, and the names of those that have each role."""

    line: int
    # By name, column number or dotted path.
    values: dict[str, str]
    fields: Mapping[str, tuple[str, ...]]
    # The object as it was parsed. For a row of a table, the same as `values`.
    raw: dict[str, Any]

    def get(self, role: str) -> str:
        """Return the text that has a role, which is empty if no field has it."""
        names = self.fields.get(role, ())
        if len(names) == 1:
            return self.values.get(names[0], "").strip()
        return "\n".join(filter(None, (self.values.get(name, "").strip() for name in names)))

    @property
    def others(self) -> dict[str, str]:
        """The fields that have text but no role."""
        taken = {name for names in self.fields.values() for name in names}
        taken |= {_LIST_INDEX.sub("", name) for name in taken if "." in name}
        return {
            name: text
            for name, text in self.values.items()
            if text and name not in taken and not ("." in name and _is_inside(name, taken))
        }


def _is_inside(path: str, ancestors: set[str]) -> bool:
    steps = path.split(".", _MAX_STEPS)[:-1]
    return not ancestors.isdisjoint(accumulate(steps, "{}.{}".format))


@dataclass(frozen=True)
class RecordSource:
    """The records of a file, which can be read once, and the name of its format."""

    layout: str
    records: Iterable[Record]

    def __iter__(self) -> Iterator[Record]:
        return iter(self.records)


def check_required(
    file: InputFile,
    fields: Mapping[str, tuple[str, ...]],
    names: list[str],
    schema: Schema,
    line: int | None = None,
) -> None:
    for role in schema.required:
        if role not in fields:
            where = "this record" if line else "the header" if any(names) else "the table"
            raise mapping_error(file, f"{where} names no {role}.", names, schema, line)
