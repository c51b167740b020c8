"""The campaign's front page: reliability, cost and the next step."""
