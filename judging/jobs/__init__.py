"""Background jobs, recorded as rows and run by Celery."""
