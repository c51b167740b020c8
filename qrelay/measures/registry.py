"""The list of all measures, and the parser of their names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from qrelay.errors import InputError
from qrelay.measures import (
    average_precision,
    bpref,
    diversity,
    err,
    judged,
    ndcg,
    precision,
    r_precision,
    rbp,
    recall,
    reciprocal_rank,
    session_ndcg,
)
from qrelay.measures.definition import Cutoff, FormName, Measure, MeasureDefinition
from qrelay.wording import shorten

MEASURES = [
    average_precision.AP,
    precision.PRECISION,
    recall.RECALL,
    r_precision.R_PRECISION,
    reciprocal_rank.RECIPROCAL_RANK,
    ndcg.NDCG,
    bpref.BPREF,
    rbp.RBP,
    err.ERR,
    judged.JUDGED,
    average_precision.INFERRED_AP,
    average_precision.WEIGHTED_MAP,
    average_precision.EXTENDED_INFERRED_AP,
    ndcg.INFERRED_NDCG,
    *diversity.MEASURES,
    *session_ndcg.MEASURES,
]
_PATTERN = re.compile(r"([a-z_-]+?)(?:\((.*)\))?(?:[@_.](\d{1,7}))?", re.IGNORECASE | re.ASCII)


# Cached, because estimators parse the same name for every topic.
@lru_cache(256)
def parse_measure(text: str) -> Measure:
    """Parse a name such as `nDCG@10`, `AP(rel=2)` or trec_eval's `P_10`."""
    parts, definition = _PATTERN.fullmatch(text.replace(" ", "")), find_definition(text)
    if not parts or not definition:
        known = ", ".join(map(str, MEASURES))
        hint = suggest_measure(text, MEASURES)
        raise InputError(f"There is no measure {shorten(text)!r}. {hint}Choose from {known}.")
    name, cutoff = definition.name, int(parts[3]) if parts[3] else None
    if cutoff == 0 or (cutoff is None and definition.cutoff == Cutoff.REQUIRED):
        raise InputError(f"{name} needs a cutoff of 1 or more, as in {name}@10.")
    if cutoff and definition.cutoff == Cutoff.NEVER:
        raise InputError(f"{name} takes no cutoff. Leave out @{cutoff}.")
    settings = filter(None, (parts[2] or "").split(","))
    return Measure(definition, cutoff, **dict(_parse_setting(definition, s) for s in settings))


def require_form(measure: Measure, form: FormName, source: str) -> Any:
    """Return one of a measure's formulas, or say which measures can be computed from `source`."""
    if not measure.definition.supports(form):
        others = ", ".join(str(other) for other in MEASURES if other.supports(form))
        raise InputError(f"{measure} cannot be computed from {source}. Choose from {others}.")
    return getattr(measure.definition, form)


def find_definition(text: str) -> MeasureDefinition | None:
    """Find the measure that a name refers to, without checking its cutoff or its settings."""
    parts = _PATTERN.fullmatch(text.replace(" ", ""))
    for definition in MEASURES:
        if parts and _normalise(parts[1]) in map(
            _normalise, (definition.name, *definition.aliases)
        ):
            return definition
    return None


def suggest_measure(text: str, definitions: Iterable[MeasureDefinition]) -> str:
    """Ask whether the nearest name was meant, or return an empty string if none is near."""
    # Imported late, since plain scoring must start quickly.
    from difflib import get_close_matches

    by_name = {_normalise(name): d for d in definitions for name in (d.name, *d.aliases)}
    stem = re.split(r"[^a-z_]", _normalise(shorten(text).strip()))[0].rstrip("_")
    if not (nearest := get_close_matches(stem, by_name, n=1)):
        return ""
    definition, digits = by_name[nearest[0]], re.search(r"[1-9]\d{0,6}$", shorten(text).strip())
    if digits and definition.cutoff != Cutoff.NEVER:
        return f"Did you mean {definition.name}@{digits[0]}? "
    return f"Did you mean {definition.name}{'@10' * (definition.cutoff == Cutoff.REQUIRED)}? "


def _normalise(spelling: str) -> str:
    return spelling.lower().replace("-", "_")


def _parse_setting(definition: MeasureDefinition, setting: str) -> tuple[str, Any]:
    key, _, value = setting.partition("=")
    if key not in definition.parameters:
        allowed = ", ".join(definition.parameters) or "none"
        raise InputError(f"{definition.name} has no setting {key!r}. It takes: {allowed}.")
    if key == "rel" and re.fullmatch(r"[1-9][0-9]{0,3}", value):
        return key, int(value)
    if key != "rel" and re.fullmatch(r"0?\.[0-9]+", value) and 0 < float(value) < 1:
        return key, float(value)
    expected = "a grade of 1 or more" if key == "rel" else "a number between 0 and 1"
    raise InputError(f"In {definition.name}, {key} is {value!r}. It must be {expected}.")
