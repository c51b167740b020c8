"""Low-cost evaluation of search systems. Needs no Django and no Celery."""
