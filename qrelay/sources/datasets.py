"""The datasets of ir_datasets, named as `irds:NAME`."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Literal, TypeGuard

from qrelay.errors import InputError
from qrelay.sources.frames import iterate_records, peek
from qrelay.sources.streams import write_json_lines
from qrelay.wording import name_some, shorten

PREFIX = "irds:"
Part = Literal["queries", "qrels", "scoreddocs", "docs"]
_RAW_FIELDS = {"body_content_type", "http_headers", "marked_up_doc", "marked_up_text", "source_xml"}


def is_dataset(source: object) -> TypeGuard[str]:
    """Say whether this names a dataset. A `Path` never does."""
    return isinstance(source, str) and source.startswith(PREFIX)


def is_path(source: object) -> bool:
    return isinstance(source, str | PathLike) and not is_dataset(source)


def load_dataset(source: str, part: Part) -> Any:
    """Find a dataset that has this part. Nothing is read or downloaded yet."""
    try:
        import ir_datasets
    except ImportError:
        raise InputError(f"{source} needs ir_datasets: pip install '.[irds]'") from None
    name = source.removeprefix(PREFIX)
    try:
        dataset = ir_datasets.load(name)
    except KeyError:
        from difflib import get_close_matches

        near = "".join(
            f" Did you mean {n}?" for n in get_close_matches(name, ir_datasets.registry, 1)
        )
        raise InputError(f"ir_datasets has no dataset {shorten(name)!r}.{near}") from None
    if not dataset.has(part):
        subsets = [n for n in ir_datasets.registry if n.startswith(f"{name}/")]
        having = [n for n in subsets if ir_datasets.load(n).has(part)]
        advice = f" These subsets do: {name_some(having, 10)}." if having else ""
        raise InputError(f"{source} has no {part}.{advice}")
    return dataset


def read_dataset(
    source: str, part: Part, wanted: Collection[str] | None = None
) -> Iterator[Mapping[str, Any]]:
    """Yield the records of a part. Wanted documents are looked up in the dataset's docstore."""
    dataset = load_dataset(source, part)
    try:
        if wanted is None:
            records = getattr(dataset, f"{part}_iter")()
        else:
            records = dataset.docs_store().get_many_iter(sorted(wanted))
        rows = iterate_records(records, source)
        yield from map(_prepare_document, rows) if part == "docs" else rows
    # Each dataset has its own code, which fails in its own way when a file is missing or wrong.
    except Exception as error:
        problem = shorten(f"{type(error).__name__}: {error}", 500)
        raise InputError(f"{source}: ir_datasets could not read its {part} ({problem}).") from error


def export_dataset(
    source: str, part: Part, folder: Path, records: Iterable[Mapping[str, Any]] | None = None
) -> Path:
    """Write a part, or these of its records, as an ordinary file named after the dataset."""
    records = read_dataset(source, part) if records is None else records
    stem = re.sub(r"[^\w.-]", "_", source.removeprefix(PREFIX))
    if part in ("queries", "docs"):
        with (path := folder / f"{stem}.jsonl").open("wb") as file:
            file.writelines(write_json_lines(records))
        return path
    head, records = peek(records)
    with (path := folder / f"{stem}.csv").open("w", encoding="utf-8", newline="") as table:
        csv.writer(table).writerows(chain(map(list, head), (row.values() for row in records)))
    return path


def _prepare_document(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Decode a crawled page, and drop the fields that repeat a document as raw markup."""
    from qrelay.formats.documents.pages import parse_page

    kept = {name: value for name, value in record.items() if name not in _RAW_FIELDS}
    if isinstance(body := kept.get("body"), bytes):
        page = parse_page(record["doc_id"], body, record.get("body_content_type") or "")
        del kept["body"]
        kept |= {"title": page.title, "html" if page.is_html else "text": page.text}
    return kept
