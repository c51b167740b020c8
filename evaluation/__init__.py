"""Scores, reports and exports. This app reads judging's tables and never writes them itself."""
