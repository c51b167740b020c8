"""Deleting a campaign, restoring it, and purging it for good."""
