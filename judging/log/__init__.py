"""The append-only judgment log, and which of its entries count."""
