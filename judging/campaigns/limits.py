"""Limits on what users may give the site. `qrelay.formats` has those on a file's content."""

from datetime import timedelta

# How long a deleted campaign can be restored.
GRACE_PERIOD = timedelta(days=30)
LARGEST_UPLOAD_BYTES = 4 * 2**30
# An uploaded corpus up to this size stays in the database, for late runs.
LARGEST_KEPT_CORPUS_BYTES = 256 * 2**20
MOST_RUNS = 1000
LARGEST_TARGET = 10_000
# One digit key each.
MOST_GRADES = 10


LONGEST_TEXT = 10_000
