"""The files that leave a campaign: single exports, and releases that bundle them."""
