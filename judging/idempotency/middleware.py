"""Run a view once for each submission of a form, however often the browser sends it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from judging.idempotency.submissions import StillRunningError, Submission

View = TypeVar("View", bound=Callable[..., Any])


def idempotent(view: View) -> View:
    """Mark a view that is harmless to repeat, and must run each time."""
    view.is_idempotent = True  # type: ignore[attr-defined]
    return view


class IdempotencyMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponse | None:
        if not is_form_submission(request, view):
            return None
        submission = Submission(request)
        try:
            replayed = submission.claim_or_replay()
        except StillRunningError:
            return render(request, "409.html", status=409)
        if replayed is None:
            request.submission = submission  # type: ignore[attr-defined]
        return replayed

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if submission := getattr(request, "submission", None):
            submission.store(response)
        return response


def is_form_submission(request: HttpRequest, view: Any) -> bool:
    """Say whether a page's form was posted. The desk and the API send their own submission ids."""
    if getattr(view, "is_idempotent", False) or getattr(view, "csrf_exempt", False):
        return False
    # The cookie's unmasked token is shorter, and is the same for every page.
    is_from_page = len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    return is_from_page and request.session.session_key is not None
