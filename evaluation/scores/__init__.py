"""The runs' scores, computed from the pools and the judgment log."""
