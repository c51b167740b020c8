"""Freezing a campaign into a bundle that others can cite and reuse."""
