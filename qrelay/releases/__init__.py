"""The format of a release, from which runs are scored with no database."""
