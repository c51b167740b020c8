"""The cached report of a campaign's scores and their analyses, which the dashboard shows."""
