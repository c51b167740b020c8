"""Issue and verify the secrets of sign-in links and API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.utils import timezone

from judging.models import Credential, Member

# Not looked up by name, which would make `qrelay invite` load every view.
JOIN_PATH = "join/"
LINK_LIFETIME = timedelta(days=45)
# For a link that is used at once, by the person who made it.
OWN_LINK_LIFETIME = timedelta(days=1)
TOKEN_LIFETIME = timedelta(days=365)
PREFIX_LENGTH = 12


class AuthenticationError(Exception):
    """A link, a token or a single sign-on was refused."""


def issue_link(
    holder: Member | User, lifetime: timedelta = LINK_LIFETIME, maker: Member | None = None
) -> str:
    """Create a sign-in link.

    The secret is the URL's fragment, which browsers send to no server and no log.
    """
    secret = issue(Credential.Kind.LINK, holder, lifetime, maker)
    return f"{site_address()}/{JOIN_PATH}#{secret}"


def issue_token(
    holder: Member | User, label: str, is_machine_judge: bool = False, maker: Member | None = None
) -> str:
    details = {"label": label, "is_machine_judge": is_machine_judge}
    return issue(Credential.Kind.TOKEN, holder, TOKEN_LIFETIME, maker, **details)


def issue(
    kind: str, holder: Member | User, lifetime: timedelta, maker: Member | None, **details: object
) -> str:
    """Create a credential and return its secret, of which only a hash is stored."""
    secret = secrets.token_hex(24)
    Credential.objects.create(
        kind=kind,
        member=holder if isinstance(holder, Member) else None,
        owner=holder if isinstance(holder, User) else None,
        maker=maker,
        parent=maker.signed_in_with if maker else None,
        prefix=secret[:PREFIX_LENGTH],
        digest=digest_of(secret),
        expires_at=timezone.now() + lifetime,
        **details,
    )
    return secret


def site_address() -> str:
    last_served = settings.DATA_FOLDER / "address"
    if settings.PUBLIC_URL or not last_served.exists():
        return settings.PUBLIC_URL or "http://127.0.0.1:8000"
    return last_served.read_text().strip().rstrip("/")


def digest_of(secret: str) -> str:
    # The secret is long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def verify(kind: str, secret: str) -> Credential:
    """Return the credential with this secret. It has 192 bits, so guessing needs no throttle."""
    usable = Credential.objects.usable().select_related("member__campaign", "owner")
    prefix = secret[:PREFIX_LENGTH]
    named = usable.filter(kind=kind, prefix=prefix).first() if prefix.isalnum() else None
    if named and secrets.compare_digest(named.digest, digest_of(secret)):
        return named
    raise AuthenticationError(
        f"This {kind} has expired, was revoked or is incomplete. Ask an organiser for a new one."
    )


def record_use(credential: Credential) -> None:
    """Record when it was last used, to the hour, so that most requests write nothing."""
    now = timezone.now()
    if credential.used_at is None or now - credential.used_at > timedelta(hours=1):
        Credential.objects.filter(pk=credential.pk).update(used_at=now)
