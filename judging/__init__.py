"""The Django app that collects judgments: campaigns, imports, members, picks and the desk."""
