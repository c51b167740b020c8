"""The whole site as one zip archive, which either kind of database can load."""
