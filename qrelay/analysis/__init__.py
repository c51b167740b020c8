"""Statistical analysis of a campaign: reliability, cost, topic hardness and agreement."""
