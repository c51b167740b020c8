"""The Celery application."""

from celery import Celery

app = Celery("qrelay", task_cls="qrelay_site.operations.embedded:PortableTask")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# Request threads have no current app of their own.
app.set_default()
