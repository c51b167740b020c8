"""Tabular input: the layer under the readers of runs and qrels, and the other tables."""
