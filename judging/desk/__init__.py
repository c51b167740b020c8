"""The assessor's page, and the requests by which it stores judgments and fetches documents."""
