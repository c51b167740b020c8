"""Plain rankers, for an organiser who has few runs or none."""
