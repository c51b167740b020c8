"""Baseline retrieval systems, for campaigns that have few runs or none."""
