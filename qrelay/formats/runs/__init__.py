"""Readers of runs."""
