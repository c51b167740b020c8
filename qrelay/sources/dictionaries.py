"""Check runs and judgments that are nested dictionaries, as pytrec_eval has, and field mappings."""

import math
from collections.abc import Mapping
from typing import Any

from qrelay.data.qrels import ByPair
from qrelay.errors import InputError
from qrelay.formats.io import limits
from qrelay.sources.cells import write_cell
from qrelay.wording import shorten


def check_numbers(table: Mapping[Any, Any], name: str, what: str) -> ByPair[float]:
    """Copy `{topic: {document: number}}`, with ids as text. `what` names the number."""
    checked: ByPair[float] = {}
    for topic, by_document in table.items():
        if not isinstance(by_document, Mapping):
            raise TypeError(f"{name}: a dictionary must look like {{topic: {{document: {what}}}}}.")
        try:
            numbers = list(map(float, by_document.values()))
        except (TypeError, ValueError, OverflowError):
            numbers = [math.nan]
        if not all(map(math.isfinite, numbers)):
            problem = f"has a {what} that is not a finite number"
            raise InputError(f"{name}: topic {shorten(str(topic))} {problem}.")
        is_text = set(map(type, by_document)) == {str}
        ids = by_document if is_text else map(write_cell, by_document)
        row, id_ = dict(zip(ids, numbers, strict=True)), write_cell(topic).strip()
        if id_ in checked or len(row) < len(numbers):
            problem = "is there twice, or has a document twice, as a number and as text"
            raise InputError(f"{name}: topic {shorten(id_)} {problem}.")
        checked[id_] = row
    return checked


def check_grades(table: Mapping[Any, Any]) -> ByPair[int]:
    numbers = check_numbers(table, "qrels", "grade")
    for topic, by_document in numbers.items():
        if any(grade % 1 or abs(grade) > limits.GRADE for grade in set(by_document.values())):
            problem = "has a grade that is not a small whole number"
            raise InputError(f"qrels: topic {shorten(topic)} {problem}.")
    return {t: dict(zip(by, map(int, by.values()), strict=True)) for t, by in numbers.items()}


def check_fields(fields: object) -> None:
    if not isinstance(fields, Mapping | None):
        raise TypeError('Give fields as a dictionary by role, such as {"document": "sku"}.')
