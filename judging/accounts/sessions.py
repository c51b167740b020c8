"""Session handling for pages that poll the server."""

from django.conf import settings
from django.contrib.sessions import middleware
from django.http import HttpRequest, HttpResponse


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
