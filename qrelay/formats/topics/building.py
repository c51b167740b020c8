"""Build topics from records, so that no text that assessors need is left out."""

from collections.abc import Hashable, Mapping, Sequence

from qrelay.data.topics import Subtopic, Topic
from qrelay.formats.io.delimited import ROUNDED_ID
from qrelay.formats.io.fields import find_roles, normalise_name
from qrelay.formats.io.files import InputFile
from qrelay.formats.io.mapping import RECORDS, FieldMapping, mapping_error
from qrelay.formats.io.record import Record
from qrelay.formats.io.text import clean_id, clean_text
from qrelay.formats.topics.nesting import read_subtopics
from qrelay.formats.topics.roles import (
    QUERY,
    SCHEMA,
    find_nested_roles,
    find_prose_fields,
    is_subtopic_field,
    is_withheld,
)
from qrelay.wording import shorten

# The elements of early TREC topics that state their own labels, as in "Definition(s): ...".
_SELF_LABELLED = ("con", "def", "dom", "fac", "nat", "smry", "time")


class TopicBuilder:
    """Builds the topics of one file."""

    def __init__(
        self, file: InputFile, records: Sequence[Record], mapped: FieldMapping, is_markup: bool
    ) -> None:
        self.file, self.mapped = file, mapped
        # Every element of SGML or XML is written for people, however short it is.
        self.is_markup = is_markup
        self.prose = find_prose_fields(records)
        names = set(map(normalise_name, {name for record in records for name in record.values}))
        self.has_header = not all(map(str.isdecimal, names))
        # With a list of queries, as with Quepid's, judgments and runs name the query itself.
        self.is_query_the_id = not is_markup and (len(names) == 1 or "informationneed" in names)
        self._roles_by_shape: dict[Hashable, Mapping[str, tuple[str, ...]]] = {}

    def assign_roles(self, record: Record) -> Record:
        """Complete a record's roles, so that they account for all the text of its topic."""
        # The roles depend only on which fields have text, and most records are alike in that.
        shape = (*record.values, *(text and text.isspace() for text in record.values.values()))
        if shape not in self._roles_by_shape:
            self._roles_by_shape[shape] = self._find_roles(record)
        return Record(record.line, record.values, self._roles_by_shape[shape], record.raw)

    def _find_roles(self, record: Record) -> Mapping[str, tuple[str, ...]]:
        record = find_nested_roles(record)
        fields = dict(record.fields)
        others = [path for path in record.others if not is_subtopic_field(path)]
        shown = [path for path in others if self._is_shown(path)]
        if not record.get("query") and "query" not in self.mapped:
            fields |= self._find_query(record, others, shown)
        if "id" not in fields and "query" in fields and self.is_query_the_id:
            fields["id"] = fields["query"]
        if "narrative" not in self.mapped and (
            extra := [path for path in shown if (path,) != fields.get("query")]
        ):
            fields["narrative"] = (*fields.get("narrative", ()), *extra)
        if "categories" not in self.mapped:
            unused = record._replace(fields=fields).others
            fields["categories"] = tuple(p for p in others if p in unused and self._is_category(p))
        return fields

    def build(self, record: Record) -> Topic:
        """Build the topic of a record whose roles are assigned."""
        id_ = self._require(record, "id", "this topic")
        if "\n" in id_:
            problem = f"this topic has several ids. If it is a list of topics, map {RECORDS}=PATH."
            raise mapping_error(self.file, problem, list(record.values), SCHEMA, record.line)
        if ROUNDED_ID.fullmatch(id_):
            problem = f"the id is {id_!r}, which a spreadsheet has rounded. Keep ids as text."
            raise self.file.error(problem, record.line)
        query = self._require(record, "query", f"topic {shorten(id_)}")
        return Topic(
            id=id_,
            query=query,
            description=_join_labelled(record, "description"),
            narrative=_join_labelled(record, "narrative"),
            categories={
                clean_text(_name_category(path)): clean_text(text).replace("\n", ", ")
                for path in record.fields["categories"]
                if (text := record.values.get(path, "").strip())
            },
            subtopics=tuple(Subtopic(*map(clean_text, s)) for s in read_subtopics(record.raw)),
            reformulation=clean_text(record.get("reformulation")),
        )

    def _is_shown(self, path: str) -> bool:
        if is_withheld(path) or "@" in path or path.startswith("categories."):
            return False
        return path != "head" if self.is_markup else path in self.prose

    def _is_category(self, path: str) -> bool:
        if self.is_markup:
            return path == "@type"
        if self.has_header and path.isdecimal():  # Such as the row numbers that pandas writes.
            return False
        return path.startswith("categories.") or ("." not in path and path not in self.prose)

    def _find_query(
        self, record: Record, others: list[str], shown: list[str]
    ) -> dict[str, tuple[str, ...]]:
        """Find what stands in for a query: the description, or named facets such as `disease`."""
        if "id" in self.mapped and find_roles(record.fields["id"], {"query": QUERY}):
            return {"query": record.fields["id"]}
        if record.get("description"):
            kept = record.fields["description"] if self.is_markup else ()
            return {"query": record.fields["description"], "description": kept}
        if "query" in record.fields and not self.is_markup:
            return {}
        facets = shown if self.is_markup else others if len(others) == 1 else []
        return {"query": ("url",) if "url" in facets else tuple(facets)} if facets else {}

    def _require(self, record: Record, role: str, subject: str) -> str:
        paths = record.fields.get(role, ())
        clean = clean_id if role == "id" else clean_text
        texts = [clean(record.values.get(path, "")).strip() for path in paths]
        if text := ("_" if role == "id" else "; ").join(filter(None, texts)):
            return text
        absent = [path for path in paths if path not in record.values]
        if paths and not absent:
            raise self.file.error(f"{subject} has no {role}. Add it.", record.line)
        lacked = f"field {shorten(absent[0])!r} for the {role}" if role in self.mapped else role
        problem = f"{subject} has no {lacked}."
        raise mapping_error(self.file, problem, list(record.values), SCHEMA, record.line)


def _join_labelled(record: Record, role: str) -> str:
    """Join the fields that have a role, each under its name unless that only restates the role."""
    if not (paths := record.fields.get(role)):
        return ""
    paragraphs = []
    for path in paths:
        if text := record.values.get(path, "").strip():
            name = path.rpartition(".")[2]
            is_plain = name in _SELF_LABELLED or name.isdecimal() or _restates(name, role)
            label = name.replace("_", " ").capitalize()
            is_alone = len(paths) == 1 and role == "description"
            paragraphs.append(text if is_plain or is_alone else f"{label}: {text}")
    return clean_text("\n\n".join(paragraphs))


def _restates(name: str, role: str) -> bool:
    return role[:4] in name.lower() or name.lower() == "text"


def _name_category(path: str) -> str:
    return f"column {path}" if path.isdecimal() else path.removeprefix("categories.").lstrip("@")
