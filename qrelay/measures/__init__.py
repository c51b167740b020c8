"""Evaluation measures, named as ir_measures names them.

Each measure is a `MeasureDefinition` in a module of its own, listed in `registry.MEASURES`.
"""

from qrelay.measures.definition import Measure
from qrelay.measures.registry import parse_measure, require_form

__all__ = ["Measure", "parse_measure", "require_form"]
