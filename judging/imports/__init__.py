"""From an organiser's files to a campaign's topics, pools, documents and known grades."""
