"""Sign-in with OpenID Connect. A verified email address matches the members of that name.

This module needs the `sso` extra, and is imported only when a provider is set.
"""

import logging
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from joserfc.errors import JoseError
from requests import RequestException

from judging.accounts.credentials import AuthenticationError, site_address
from judging.models import Member

logger = logging.getLogger(__name__)

FAILURES = (AuthlibBaseError, JoseError, RequestException)


def provider() -> Any:
    return OAuth().register(
        "provider",
        server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        client_kwargs={
            "scope": "openid email",
            "code_challenge_method": "S256",
            "default_timeout": 10,
        },
    )


def send_to_provider(request: HttpRequest) -> HttpResponse:
    try:
        return provider().authorize_redirect(request, site_address() + reverse("sso-return"))
    except FAILURES as error:
        raise sign_on_error(error) from error


def authenticate_account(request: HttpRequest) -> User:
    try:
        claims = provider().authorize_access_token(request).get("userinfo", {})
    except FAILURES as error:
        raise sign_on_error(error) from error
    address = claims.get("email", "")
    # Outside ASCII, two different addresses can be equal once their case is folded.
    if claims.get("email_verified") is not True or "@" not in address or not address.isascii():
        raise AuthenticationError(
            "Your provider gave no verified email address. Use your link instead."
        )
    return account_of(address.lower())


def account_of(address: str) -> User:
    is_invited = Member.objects.active().filter(name__iexact=address).exists()
    if not is_invited and not User.objects.filter(username=address, is_staff=True).exists():
        raise AuthenticationError(
            f"{address} has not been invited. Ask an organiser to add that address."
        )
    return User.objects.update_or_create(username=address, defaults={"email": address})[0]


def sign_on_error(error: Exception) -> AuthenticationError:
    logger.warning("Single sign-on failed: %r", error)
    return AuthenticationError("Single sign-on did not work. Try again, or use your link.")
