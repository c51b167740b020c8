"""Measures, named as ir_measures names them."""

from qrelay.measures.names import Measure, parse_measure

__all__ = ["Measure", "parse_measure"]
