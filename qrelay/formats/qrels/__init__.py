"""Readers of relevance judgments and machine labels."""
