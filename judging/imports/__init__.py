"""Import an organiser's files as a campaign's topics, pools, documents and known grades."""
