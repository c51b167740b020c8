"""Against an OpenID Connect provider on loopback."""

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from judging.accounts.members import admit
from judging.accounts.owners import owner_account
from judging.models import Campaign
from tests.support.identity_provider import IdentityProvider, new_key
from tests.support.site import free_port
from tests.support.visitors import can_open


@pytest.fixture(scope="module")
def provider():
    with IdentityProvider("qrelay", "a-secret") as provider:
        yield provider


@pytest.fixture
def north(db, settings, provider):
    settings.OIDC_ISSUER = provider.url
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "qrelay", "a-secret"
    campaign = Campaign.objects.create(name="north", targets=[8], status="open")
    admit(campaign, "Kim@example.org")
    return campaign


@pytest.fixture
def visit_provider(client, provider):
    """Returns the address that the provider sends the browser back to."""

    def visit(email, email_verified=True, **claims):
        address = client.get(reverse("sso")).url
        return provider.approve(address, email=email, email_verified=email_verified, **claims)

    return visit


def test_verified_address_opens_the_campaigns_that_invited_it(client, north, visit_provider):
    south = Campaign.objects.create(name="south", targets=[8], status="open")
    assert reverse("sso") in client.get(reverse("sign-in")).text

    assert client.get(visit_provider("kim@Example.org")).url == reverse("home")

    assert can_open(client, "account", north)
    assert not can_open(client, "people", north)
    assert not can_open(client, "account", south)
    assert client.get(reverse("new-campaign")).status_code == 403
    north.members.update(is_removed=True)
    assert not can_open(client, "account", north)


def test_owner_named_by_address_signs_in(client, north, visit_provider):
    owner_account("olga@example.org")

    client.get(visit_provider("olga@example.org"))

    assert client.get(reverse("new-campaign")).status_code == 200


@pytest.mark.parametrize(
    ("email", "is_verified", "cause"),
    [
        ("kim@example.org", False, "no verified email"),
        ("\N{KELVIN SIGN}im@example.org", True, "no verified email"),
        ("eve@example.org", True, "has not been invited"),
    ],
)
def test_others_get_no_account(client, north, visit_provider, email, is_verified, cause):
    response = client.get(visit_provider(email, is_verified))

    assert (response.status_code, User.objects.count()) == (401, 0)
    assert cause in response.text


@pytest.mark.parametrize(
    "flaw",
    [{"key": new_key()}, {"aud": "another"}, {"iss": "another"}, {"nonce": "old"}, {"exp": 1000}],
    ids=lambda flaw: next(iter(flaw)),
)
def test_token_that_is_forged_stale_or_for_another_is_refused(client, north, visit_provider, flaw):
    assert client.get(visit_provider("kim@example.org", **flaw)).status_code == 401
    assert not can_open(client, "account", north)


def test_answer_counts_only_in_the_browser_that_asked(north, visit_provider):
    other = Client()

    assert other.get(visit_provider("kim@example.org")).status_code == 401
    assert not can_open(other, "account", north)


def test_provider_that_is_down_gets_a_plain_message(client, north, settings):
    settings.OIDC_ISSUER = f"http://127.0.0.1:{free_port()}"

    assert "Single sign-on did not work" in client.get(reverse("sso")).text


def test_with_no_provider_it_is_not_offered(client, db):
    assert reverse("sso") not in client.get(reverse("sign-in")).text
    assert client.get(reverse("sso")).status_code == 404
