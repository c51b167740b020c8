"""Whether other topics would give the same ranking, and how many topics are needed."""
