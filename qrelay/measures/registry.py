"""The list of all measures, and the parser of their names."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from qrelay.errors import InputError
from qrelay.measures import (
    average_precision,
    bpref,
    counts,
    diversity,
    err,
    interpolated_precision,
    judged,
    ndcg,
    precision,
    r_precision,
    rbp,
    recall,
    reciprocal_rank,
    session_ndcg,
    sets,
    success,
    trec_eval,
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
    success.SUCCESS,
    judged.JUDGED,
    interpolated_precision.INTERPOLATED_PRECISION,
    average_precision.GEOMETRIC_MAP,
    *sets.MEASURES,
    *counts.MEASURES,
    average_precision.INFERRED_AP,
    average_precision.WEIGHTED_MAP,
    average_precision.EXTENDED_INFERRED_AP,
    ndcg.INFERRED_NDCG,
    *diversity.MEASURES,
    *session_ndcg.MEASURES,
]
_PATTERN = re.compile(
    r"([a-z_-]+?)(?:\((.*)\))?(?:[@_.](\d{1,7}|\d?\.\d{1,20}))?", re.IGNORECASE | re.ASCII
)


# Cached, because estimators parse the same name for every topic.
@lru_cache(256)
def parse_measure(text: str) -> Measure:
    """Parse the name of a measure for a campaign or an estimator."""
    measure = parse_any_measure(text)
    if measure.is_qrels_only:
        raise InputError(f"{measure} cannot be estimated. qrelay evaluate computes it from qrels.")
    return measure


def parse_any_measure(text: str) -> Measure:
    """Parse a name such as `nDCG@10`, `AP(rel=2)` or trec_eval's `P_10`."""
    parts, definition = _PATTERN.fullmatch(text.replace(" ", "")), find_definition(text)
    if not parts or not definition:
        trec_eval.refuse_unsupported(text)
        known = ", ".join(map(str, MEASURES))
        hint = suggest_measure(text, MEASURES)
        raise InputError(f"There is no measure {shorten(text)!r}. {hint}Choose from {known}.")
    settings = list(filter(None, (parts[2] or "").split(",")))
    if definition is counts.NUM_RET and any(s.startswith("rel=") for s in settings):
        definition = counts.NUM_REL_RET  # ir_measures prints it so.
    measure = _parse_cutoff(definition, parts[1], parts[3])
    return measure._replace(**dict(_parse_setting(definition, s) for s in settings))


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
        if parts and _normalise(parts[1]) in map(_normalise, definition.names):
            return definition
    return None


def suggest_measure(text: str, definitions: Iterable[MeasureDefinition]) -> str:
    """Ask whether the nearest name was meant, or return an empty string if none is near."""
    # Imported late, since plain scoring must start quickly.
    from difflib import get_close_matches

    by_name = {_normalise(name): d for d in definitions for name in d.names}
    stem = re.split(r"[^a-z_]", _normalise(shorten(text).strip()))[0].rstrip("_")
    if not (nearest := get_close_matches(stem, by_name, n=1)):
        return ""
    definition, digits = by_name[nearest[0]], re.search(r"[1-9]\d{0,6}$", shorten(text).strip())
    if digits and definition.cutoff in (Cutoff.OPTIONAL, Cutoff.REQUIRED):
        return f"Did you mean {definition.name}@{digits[0]}? "
    return f"Did you mean {definition.name}{'@10' * (definition.cutoff == Cutoff.REQUIRED)}? "


def _normalise(spelling: str) -> str:
    return spelling.lower().replace("-", "_")


def _parse_cutoff(definition: MeasureDefinition, spelling: str, cutoff: str | None) -> Measure:
    name = definition.name
    if definition.cutoff == Cutoff.RECALL:
        if not cutoff or float(cutoff) > 1:
            raise InputError(f"{name} needs a recall from 0 to 1, as in {name}@0.5.")
        return Measure(definition, recall=float(cutoff))
    if cutoff and definition.cutoff == Cutoff.NEVER:
        raise InputError(f"{name} takes no cutoff. Leave out @{cutoff}.")
    # A name such as ndcg_cut must never give the uncut measure.
    is_cut = _normalise(spelling) == definition.trec_eval_cutoff_name
    if not (cutoff or is_cut or definition.cutoff == Cutoff.REQUIRED):
        return Measure(definition)
    if not (cutoff and cutoff.isdigit() and int(cutoff)):
        raise InputError(f"{spelling} needs a cutoff of 1 or more, as in {name}@10.")
    return Measure(definition, int(cutoff))


def _parse_setting(definition: MeasureDefinition, setting: str) -> tuple[str, Any]:
    key, _, value = setting.partition("=")
    value = value.strip("'\"")
    allowed = [*definition.parameters, *["judged_only"] * definition.takes_judged_only]
    if key not in allowed:
        listed = ", ".join(allowed) or "none"
        raise InputError(f"{definition.name} has no setting {key!r}. It takes: {listed}.")
    match key:
        case "rel":
            if re.fullmatch(r"[1-9][0-9]{0,3}", value):
                return key, int(value)
            expected = "a grade of 1 or more"
        case "judged_only":
            if value.lower() in ("true", "false"):
                return key, value.lower() == "true"
            expected = "True or False"
        case "dcg":
            if value in ("log2", "exp-log2"):
                return key, value
            expected = "log2 or exp-log2"
        case _:
            if re.fullmatch(r"0?\.[0-9]+", value) and 0 < float(value) < 1:
                return key, float(value)
            expected = "a number between 0 and 1"
    raise InputError(f"In {definition.name}, {key} is {value!r}. It must be {expected}.")
