"""The pages that sign a visitor in and out."""

from importlib import import_module
from types import ModuleType

from django.conf import settings
from django.contrib.auth import logout
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judging.accounts.access import (
    is_signed_in,
    sign_in_account,
    sign_in_member,
    start_page,
    was_removed,
)
from judging.accounts.credentials import AuthenticationError, record_use, verify
from judging.idempotency.middleware import idempotent
from judging.models import Credential


@require_safe
def sign_in(request: HttpRequest) -> HttpResponse:
    return sign_in_page(request)


def sign_in_page(request: HttpRequest, error: AuthenticationError | None = None) -> HttpResponse:
    context = {
        "error": error,
        "has_provider": bool(settings.OIDC_ISSUER),
        "is_signed_in": is_signed_in(request),
        "was_removed": was_removed(request) and not is_signed_in(request),
    }
    return render(request, "people/sign_in.html", context, status=401 if error else 200)


@idempotent
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "people/join.html")
    try:
        link = posted_link(request)
    except AuthenticationError as error:
        return sign_in_page(request, error)
    record_use(link)
    if link.member:
        sign_in_member(request, link.member, link)
        return redirect(start_page(link.member))
    if link.owner:
        sign_in_account(request, link.owner)
    return redirect("home")


@idempotent
@require_POST
def greet(request: HttpRequest) -> HttpResponse:
    """Say whose link it is, before it is used."""
    try:
        return render(request, "people/_greeting.html", {"link": posted_link(request)})
    except AuthenticationError as error:
        return render(request, "people/_greeting.html", {"error": error})


@idempotent
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")


@require_safe
def start_single_sign_on(request: HttpRequest) -> HttpResponse:
    try:
        return single_sign_on().send_to_provider(request)
    except AuthenticationError as error:
        return sign_in_page(request, error)


@require_safe
def finish_single_sign_on(request: HttpRequest) -> HttpResponse:
    try:
        sign_in_account(request, single_sign_on().authenticate_account(request))
    except AuthenticationError as error:
        return sign_in_page(request, error)
    return redirect("home")


def single_sign_on() -> ModuleType:
    if not settings.OIDC_ISSUER:
        raise Http404
    return import_module("judging.accounts.single_sign_on")


def posted_link(request: HttpRequest) -> Credential:
    secret = request.POST.get("link", "").rpartition("#")[2].strip()
    return verify(Credential.Kind.LINK, secret)
