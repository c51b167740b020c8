"""Limits on what organisers may give the site. Those on a file's content are the readers'."""

LARGEST_UPLOAD_BYTES = 4 * 2**30
MOST_RUNS = 1000
LARGEST_TARGET = 10_000
# One digit key each.
MOST_GRADES = 10


LONGEST_TEXT = 10_000
