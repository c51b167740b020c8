"""Creating a campaign, its settings, and the revision that tells when its reports are stale."""
