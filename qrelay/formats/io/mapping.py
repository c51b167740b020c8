"""Field mappings, by which a user says which column or field of a file has which role."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from qrelay.errors import InputError
from qrelay.formats.io.fields import Roles, find_roles, normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.wording import name_some, shorten

# For each role: a name, a column number from 1 or a dotted path, or several joined by "+".
FieldMapping = Mapping[str, str]
# Not fields' roles: they say where the records are in nested JSON or XML, and in a workbook.
RECORDS, SHEET = "records", "sheet"
_NAMES_SHOWN = 30


class Schema(NamedTuple):
    """The roles that the fields of one kind of file can have."""

    # The command-line option that maps them.
    option: str
    roles: Roles
    required: tuple[str, ...] = ()
    # The roles of a table with no header, by its width. The widest layout also serves wider tables.
    positions: Mapping[int, Mapping[str, int]] = {}


class MappingError(InputError):
    """A refusal that a field mapping could cure. `fields` are those that the file has."""

    fields: Sequence[str] = ()


def parse_field_mapping(text: str) -> dict[str, str]:
    """Parse a mapping such as `id=sku,title=name,image=photo`."""
    mapping: dict[str, str] = {}
    for entry in filter(str.strip, text.split(",")):
        role, _, field = (part.strip() for part in entry.partition("="))
        if not role or not field:
            raise InputError(
                f"{shorten(entry.strip())!r} is not ROLE=FIELD. Write a mapping such as "
                "id=sku,title=name, and join several fields with +."
            )
        if mapping.setdefault(role.lower(), field) != field:
            raise InputError(f"{shorten(role)} is mapped twice. Join several fields with +.")
    return mapping


def format_field_mapping(mapping: FieldMapping) -> str:
    return ",".join(f"{role}={field}" for role, field in mapping.items())


def get_sheet(fields: FieldMapping | None) -> str:
    return str((fields or {}).get(SHEET, ""))


def label_columns(names: Sequence[str]) -> list[str]:
    """Give each column a unique label: its name, or its number if the name is blank or taken."""
    labels: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        label = name if name and name not in labels else str(number)
        labels[f"{label} ({number})" if label in labels else label] = None
    return list(labels)


def mapping_error(
    file: InputFile, problem: str, names: Sequence[str], schema: Schema, line: int | None = None
) -> MappingError:
    """Build a refusal that lists the file's fields and names the option that maps them."""
    labels = label_columns(names)
    found = name_some(labels, _NAMES_SHOWN)
    listing = f"Its fields are: {found}." if any(names) else f"Its columns are numbered {found}."
    example = ",".join(f"{role}=FIELD" for role in schema.required or list(schema.roles)[:2])
    advice = f"Say which is which with {schema.option}, as in {example}."
    error = MappingError(str(file.error(f"{problem} {listing} {advice}", line)))
    error.fields = labels
    return error


def check_roles(schema: Schema, fields: FieldMapping | None) -> dict[str, str]:
    """Return the mapping of fields alone, refusing a role that this kind of file lacks."""
    mapped = {r: str(field) for r, field in (fields or {}).items() if r not in (RECORDS, SHEET)}
    for role in mapped:
        if role not in schema.roles:
            raise InputError(
                f"{schema.option} has no role {shorten(role)!r}. Write ROLE=FIELD, where the role "
                f"is one of: {', '.join(schema.roles)}."
            )
    return mapped


def match_field(field: str, names: Collection[str]) -> str | None:
    """Find the name that a user means: the same one, or else one spelt alike."""
    if field in names:
        return field
    wanted = normalise_name(field)
    return next((name for name in names if wanted and normalise_name(name) == wanted), None)


def split_field(field: str, names: Collection[str]) -> list[str]:
    """List the fields that are joined by "+", unless that sign is part of a name."""
    return [field] if field in names else [part.strip() for part in field.split("+")]


def guess_roles(
    names: Sequence[str], schema: Schema, mapped: Mapping[str, Sequence[str]]
) -> dict[str, tuple[str, ...]]:
    """Add to the mapped roles those that the other fields' names suggest."""
    found = {role: tuple(chosen) for role, chosen in mapped.items()}
    taken = {name for chosen in mapped.values() for name in chosen}
    free = [name for name in names if name not in taken]
    for role, aliases in schema.roles.items():
        if role not in found and (match := find_roles(free, {role: aliases})):
            found[role] = (free.pop(match[role]),)
    return found


def find_column_groups(
    file: InputFile, names: Sequence[str], schema: Schema, fields: FieldMapping | None
) -> dict[str, tuple[str, ...]]:
    """Find the labels of the columns that have each role, by the mapping or else by name."""
    labels = label_columns(names)

    def find(role: str, field: str) -> str:
        if label := match_field(field, labels):
            return label
        if field.isdecimal() and len(field) < 9 and 0 < int(field) <= len(labels):
            return labels[int(field) - 1]
        raise mapping_error(file, f"has no field {shorten(field)!r} for the {role}.", names, schema)

    mapped = {
        role: [find(role, part) for part in split_field(field, labels)]
        for role, field in check_roles(schema, fields).items()
    }
    return guess_roles(labels, schema, mapped)


def find_columns(
    file: InputFile, names: Sequence[str], schema: Schema, fields: FieldMapping | None
) -> dict[str, int]:
    """Find the index of the one column that has each role. With no header, `names` are blank."""
    labels = label_columns(names)
    groups = find_column_groups(file, names, schema, fields)
    for role, group in groups.items():
        if len(group) > 1:
            raise mapping_error(file, f"the {role} must be one field.", names, schema)
    return {role: labels.index(group[0]) for role, group in groups.items()}
