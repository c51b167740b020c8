"""Random samples of a pool, and the inclusion probabilities of their documents."""
