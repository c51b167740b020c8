"""Running the site: the server, the workers, health checks and backups."""
