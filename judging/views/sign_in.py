from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judging.access import sign_in_account, sign_in_member, start_page
from judging.credentials import RefusedError, note_use, verify
from judging.models import Credential


@require_safe
def sign_in(request: HttpRequest) -> HttpResponse:
    return render(request, "people/sign_in.html")


@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "people/join.html")
    try:
        link = posted_link(request)
    except RefusedError as error:
        return render(request, "people/sign_in.html", {"error": error}, status=error.status)
    note_use(link)
    if link.member:
        sign_in_member(request, link.member, link.pk)
        return redirect(start_page(link.member))
    if link.owner:
        sign_in_account(request, link.owner)
    return redirect("home")


@require_POST
def greet(request: HttpRequest) -> HttpResponse:
    """Say whose link it is, before it is used."""
    try:
        return render(request, "people/_greeting.html", {"link": posted_link(request)})
    except RefusedError as error:
        return render(request, "people/_greeting.html", {"error": error})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    logout(request)
    return redirect("sign-in")


def posted_link(request: HttpRequest) -> Credential:
    secret = request.POST.get("link", "").rpartition("#")[2].strip()
    return verify(Credential.Kind.LINK, secret, request.META["REMOTE_ADDR"])
