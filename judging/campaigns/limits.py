"""Limits on what users may give the site. `qrelay.formats` has those on a file's content."""

LARGEST_UPLOAD_BYTES = 4 * 2**30
MOST_RUNS = 1000
LARGEST_TARGET = 10_000
# One digit key each.
MOST_GRADES = 10


LONGEST_TEXT = 10_000
