"""The forms in which `evaluate` takes measures."""

from collections.abc import Iterable
from typing import Any

from qrelay.measures import Measure
from qrelay.measures.registry import parse_any_measure
from qrelay.measures.trec_eval import expand_name
from qrelay.scoring.scorers import Measures


def name_measures(asked: object) -> list[str]:
    """List the names of one measure or of several: strings, `Measure`s or those of ir_measures."""
    is_one = (
        isinstance(asked, str | Measure)
        or not isinstance(asked, Iterable)
        or _is_of_ir_measures(asked)
    )
    listed: Any = [asked] if is_one else asked
    return [name for measure in listed for name in expand_name(_spell(measure))]


def _is_of_ir_measures(measure: object) -> bool:
    return hasattr(measure, "SUPPORTED_PARAMS")


def _spell(measure: Any) -> str:
    # ir_measures does not print its default p, which differs from ours.
    if _is_of_ir_measures(measure) and measure.NAME == "RBP":
        own = parse_any_measure(str(measure))
        return str(own._replace(p=measure["p"]))
    return str(measure)


def parse_measures(names: Iterable[str], min_grade: int | None, judged_only: bool) -> Measures:
    """Parse the measures, and apply the options to those that do not set them."""
    measures = {}
    for name in names:
        measure = parse_any_measure(name)
        if judged_only and not measure.definition.describes_judgments:
            measure = measure._replace(judged_only=True)
        measures[name] = measure._replace(rel=measure.rel or min_grade)
    return measures
