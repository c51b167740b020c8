"""Read documents from tables and JSON, keeping every field of each record."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

from qrelay.data.documents import Document
from qrelay.formats.documents.identifiers import Wanted, choose_id_field
from qrelay.formats.documents.roles import DOCUMENT_SCHEMA, RoleChooser
from qrelay.formats.io import limits
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import FieldMapping, mapping_error
from qrelay.formats.io.records import Record, open_records
from qrelay.formats.io.text import clean_id
from qrelay.wording import shorten

_LEADING_ID = re.compile(rb'\{ ?"(\w+)": ?"([\w.:/#-]+)"')
_SAMPLE_RECORDS = 200
# Past this, nested keys are data, as the terms of a sparse vector are.
_MAX_FIELDS = 200


def read_record_documents(
    file: InputFile, wanted: Wanted, fields: FieldMapping | None = None
) -> Iterator[Document]:
    # Once the field of ids is known, most lines can be skipped without being parsed.
    id_key, is_id_first = b"", False

    def skip_object(line: bytes) -> bool:
        match = _LEADING_ID.match(line)
        return bool(match and match[1] == id_key and match[2].decode() not in wanted)

    def skip_row(first_cell: str) -> bool:
        return is_id_first and first_cell.strip() not in wanted

    records = iter(open_records(file, DOCUMENT_SCHEMA, fields, skip_object, skip_row=skip_row))
    if not (sample := _take_sample(records)):
        return
    mapped = {role: names for role, names in sample[0].fields.items() if role in (fields or {})}
    id_field = _find_id_field(file, sample, wanted, mapped)
    if wanted.ids is not None:
        id_key = id_field.encode(errors="replace")
        is_id_first = id_field == next(iter(sample[0].values), None)
    roles = RoleChooser([_list_values(record, mapped) for record in sample], id_field, mapped)
    for record in chain(sample, records):
        if (id_ := _get_id(file, record, id_field)) in wanted:
            found = roles.build_fields(_list_values(record, mapped))
            document = Document.from_fields(clean_id(id_), found, file.path)
            is_page = "html" in record.fields and "" != document.text == record.get("html")
            yield document._replace(is_html=True) if is_page else document


def _take_sample(records: Iterator[Record]) -> list[Record]:
    sample, size = [], 0
    for record in records:
        sample.append(record)
        size += sum(map(len, record.values.values()))
        if len(sample) == _SAMPLE_RECORDS or size > limits.MB // 2:
            break
    return sample


def _find_id_field(
    file: InputFile, sample: list[Record], wanted: Wanted, mapped: Mapping[str, tuple[str, ...]]
) -> str:
    first = sample[0]
    names = list(first.values)
    if "id" in mapped:
        if len(mapped["id"]) > 1:
            raise mapping_error(file, "the id must be one field.", names, DOCUMENT_SCHEMA)
        return mapped["id"][0]
    # The first column, in a table that has no header or only two columns.
    by_position = first.fields.get("id") == (names[0],) if names else False
    is_nameless = by_position and (len(names) == 2 or names[0].isdecimal())
    default = names[0] if is_nameless else None
    if chosen := choose_id_field([record.values for record in sample], wanted, default):
        return chosen
    problem = "no name in its header or its records says which field is the id."
    raise mapping_error(file, problem, names, DOCUMENT_SCHEMA)


def _get_id(file: InputFile, record: Record, id_field: str) -> str:
    # In JSON that was put together from several sources, the id can change its name.
    id_ = record.values[id_field].strip() if id_field in record.values else record.get("id")
    if not id_:
        problem = f"this document has no id under {shorten(id_field)!r}."
    elif len(record.values) < 2:
        problem = "this document has nothing but an id."
    elif " " in id_ and record.raw is record.values and id_field.isdecimal():
        problem = f"the id is {shorten(id_)!r}, which is not one word."
    else:
        return id_
    raise mapping_error(file, problem, list(record.values), DOCUMENT_SCHEMA, record.line)


def _list_values(record: Record, mapped: Mapping[str, tuple[str, ...]]) -> Mapping[str, str]:
    """Give a record's values by name. An object is one value if it is mapped whole, or is huge."""
    values = record.values
    if mapped:
        chosen = dict.fromkeys(name for names in mapped.values() for name in names)
        inside = tuple(f"{name}." for name in chosen)
        others = {name: value for name, value in values.items() if not name.startswith(inside)}
        # In the mapping's order, which is that of a title's parts and of a card's rows.
        values = {name: values[name] for name in chosen if name in values} | others
    if len(values) <= _MAX_FIELDS:
        return values
    objects: dict[str, dict[str, str]] = {}
    for name, value in values.items():
        objects.setdefault(name.rpartition(".")[0], {})[name] = value
    merged: dict[str, str] = {}
    for parent, children in objects.items():
        if parent and len(children) > _MAX_FIELDS // 4:
            lines = (f"{name[len(parent) + 1 :]}: {value}" for name, value in children.items())
            children = {parent: "\n".join(lines)}
        merged |= children
    return merged
