"""Scoring runs against judgments, with the estimator that fits the kind of judgments."""
