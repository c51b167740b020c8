"""Session handling for pages that poll the server."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib.sessions import middleware
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from judging.database.compiled import compiled_query


@compiled_query
def read_session(key: str, now: datetime) -> QuerySet[Session, tuple[str]]:
    return Session.objects.filter(pk=key, expire_date__gt=now).values_list("session_data")


class SessionStore(db.SessionStore):
    """Django's, with a compiled query. The class's name salts the signature of stored sessions."""

    def load(self) -> dict[str, Any]:
        for (data,) in read_session(self.session_key or "", timezone.now()):
            return self.decode(data)
        return super().load()


class SessionMiddleware(middleware.SessionMiddleware):
    """Django's, except that it leaves an ended session's cookie in the browser, where it is inert.

    Signing in replaces the cookie. A poll from another tab may still be under way with the old
    one, and Django's reply to it would delete the new one.
    """

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response = super().process_response(request, response)
        if request.session.is_empty():
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        return response
