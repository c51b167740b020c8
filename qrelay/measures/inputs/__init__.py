"""Judgments laid out for the formulas of the measures: one module for each kind."""
