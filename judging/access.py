"""Who may open a campaign's pages. Each decorator turns `campaign_id` into the caller's member."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from judging.models import Member

View = Callable[..., HttpResponseBase]


def member_view(view: View, **required: bool) -> View:
    @login_required
    @wraps(view)
    def checked(request: HttpRequest, campaign_id: int, **arguments: Any) -> HttpResponseBase:
        member = get_object_or_404(
            Member.objects.select_related("campaign"),
            campaign_id=campaign_id,
            campaign__deleted_at=None,
            user=request.user,
            **required,
        )
        # For the page frame.
        request.member = member  # type: ignore[attr-defined]
        return view(request, member, **arguments)

    return checked


def organiser_view(view: View) -> View:
    return member_view(view, is_organiser=True)
