"""A sample track that needs no network and ships nobody's data."""
