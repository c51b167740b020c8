"""The health check, for monitors and load balancers."""

from collections.abc import Callable

import redis
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from judging.jobs.background import QUEUES
from judging.models import Worker


def database_answers() -> bool:
    Worker.objects.exists()
    return True


def broker_answers() -> bool:
    if not settings.CELERY_BROKER_URL:
        return True
    with redis.from_url(settings.CELERY_BROKER_URL, socket_timeout=1) as broker:
        return bool(broker.ping())


def every_queue_has_a_worker() -> bool:
    return Worker.objects.alive().filter(queue__in=QUEUES).count() == len(QUEUES)


CHECKS = {
    "database": database_answers,
    "broker": broker_answers,
    "worker": every_queue_has_a_worker,
}


def passes(check: Callable[[], bool]) -> bool:
    try:
        return check()
    except (DatabaseError, redis.RedisError):
        return False


@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """Check the database, the broker and the workers. The desk needs `?only=database`."""
    only = request.GET.get("only", "")
    parts = {name: passes(CHECKS[name]) for name in ([only] if only in CHECKS else CHECKS)}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
