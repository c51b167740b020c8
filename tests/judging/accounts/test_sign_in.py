from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.views.defaults import server_error

from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite
from judging.accounts.owners import add_creator, owner_link, revoke_owner
from judging.models import Campaign, Credential
from tests.support.forms import find_form
from tests.support.visitors import can_open, signed_in, use_link


@pytest.fixture
def north(db):
    return Campaign.objects.create(name="north", targets=[8], status="open")


@pytest.fixture
def south(db):
    return Campaign.objects.create(name="south", targets=[8], status="open")


@pytest.fixture(autouse=True)
def forget_failures():
    cache.clear()
    yield
    cache.clear()


@pytest.mark.parametrize(
    ("role", "status", "page"),
    [
        ("assessor", "open", "desk"),
        ("organiser", "open", "dashboard"),
        ("organiser", "draft", "files"),
    ],
)
def test_link_leads_to_the_page_for_the_role(client, north, role, status, page):
    Campaign.objects.update(status=status)

    response = use_link(client, invite(north, "ann", role))

    assert response.url == reverse(page, args=[north.pk])


def test_link_survives_a_scanner_and_works_on_a_second_device(client, north):
    link = invite(north, "ann")

    assert client.get(link).status_code == 200
    assert "ann" in client.post(reverse("greeting"), {"link": link}).text

    assert not can_open(client, "account", north)
    assert can_open(signed_in(link), "account", north)
    assert can_open(signed_in(link), "account", north)


def test_secret_is_in_the_fragment_and_stored_nowhere(north):
    link = invite(north, "ann")
    signed_in(link)

    address, secret = link.split("#")
    stored = [*Credential.objects.values(), Session.objects.get().get_decoded()]
    assert address == "http://127.0.0.1:8000/join/"
    assert secret[12:] not in str(stored)


def test_link_is_built_on_the_public_address_else_the_last_server(north, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    (tmp_path / "address").write_text("http://127.0.0.1:8123")
    assert invite(north, "ann").startswith("http://127.0.0.1:8123/join/#")

    settings.PUBLIC_URL = "https://judging.example"
    assert invite(north, "ann").startswith("https://judging.example/join/#")


def test_expired_link_admits_nobody_new_but_ends_no_session(client, north):
    link = invite(north, "ann")
    earlier = signed_in(link)
    Credential.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert use_link(client, link).status_code == 401
    assert can_open(
        signed_in(earlier.post(f"/campaigns/{north.pk}/account/").context["link"]), "account", north
    )


@pytest.mark.parametrize(
    "spoil", [lambda s: s[:-1], lambda s: s + "0", lambda s: "\0", lambda s: ""]
)
def test_damaged_link_is_refused(client, north, spoil):
    response = use_link(client, spoil(invite(north, "ann")))

    assert response.status_code == 401
    assert "Ask an organiser for a new one" in response.text


def test_api_token_is_not_a_link(client, north):
    assert use_link(client, issue_token(admit(north, "ann"), "ci")).status_code == 401


@pytest.mark.parametrize("is_other_first", [True, False])
def test_link_for_a_name_never_opens_that_name_elsewhere(north, south, is_other_first):
    if is_other_first:
        invite(south, "ann@example.org", role="organiser")
    holder = signed_in(invite(north, "ann@example.org"))
    invite(south, "ann@example.org", role="organiser")

    assert can_open(holder, "account", north)
    assert not can_open(holder, "account", south)


def test_link_for_the_creator_opens_neither_their_account_nor_their_other_campaign(north, south):
    creator = add_creator(north)
    add_creator(south)

    holder = signed_in(invite(north, creator.name))

    assert can_open(holder, "people", north)
    assert not can_open(holder, "people", south)
    assert holder.get(reverse("new-campaign")).status_code == 403


def test_browser_holds_one_link_for_each_campaign(north, south):
    browser = signed_in(invite(north, "ann", role="organiser"))
    use_link(browser, invite(south, "ann"))
    assert can_open(browser, "people", north)
    assert can_open(browser, "account", south)

    use_link(browser, invite(south, "bob"))
    assert "<h1>bob</h1>" in browser.get(reverse("account", args=[south.pk])).text


@pytest.mark.parametrize("is_owner", [True, False])
def test_organiser_who_tries_assessors_links_keeps_their_pages(north, is_owner):
    name = add_creator(north).name
    browser = signed_in(owner_link() if is_owner else invite(north, name))
    account = reverse("account", args=[north.pk])

    for assessor in ("ann", "bob"):
        use_link(browser, invite(north, assessor))

    assert "<h1>bob</h1>" in browser.get(account).text
    assert browser.get(reverse("home")).text.count("Overview") == 1
    people = browser.get(reverse("people", args=[north.pk]))
    assert "You opened the link of bob" in people.text

    find_form(people, "Judge as yourself").submit(follow=False)
    assert f"<h1>{name}</h1>" in browser.get(account).text
    assert "You opened the link" not in browser.get(reverse("people", args=[north.pk])).text


def test_signing_in_changes_the_session_key(north, south):
    browser = signed_in(invite(north, "ann"))
    planted = browser.session.session_key

    use_link(browser, invite(south, "ann"))

    assert not Session.objects.filter(pk=planted).exists()


def test_signing_out_drops_every_link(north):
    browser = signed_in(invite(north, "ann"))

    browser.post(reverse("sign-out"))

    assert not can_open(browser, "account", north)


def test_signing_in_needs_the_csrf_token(north):
    response = use_link(Client(enforce_csrf_checks=True), invite(north, "ann"))

    assert response.status_code == 403
    assert "has expired" in response.text


def test_revoked_owner_loses_links_and_sessions(client, north):
    add_creator(north)
    link = owner_link()
    browser = signed_in(link)
    assert browser.get(reverse("new-campaign")).status_code == 200

    revoke_owner("site OWNER")

    assert not can_open(browser, "people", north)
    assert use_link(client, link).status_code == 401
    assert not User.objects.get().is_staff


def test_wrong_links_are_refused_and_never_lock_out_the_right_one(client, north):
    link = invite(north, "ann")

    for guess in (link[:-4] + "zzzz", "nonsense"):
        assert {use_link(client, guess).status_code for _ in range(15)} == {401}

    assert use_link(client, link).status_code == 302


def test_sign_in_page_leads_on_a_visitor_who_is_signed_in(client, north):
    assert "signed in already" not in client.get(reverse("sign-in")).text

    use_link(client, invite(north, "ann"))

    assert "signed in already" in client.get(reverse("sign-in")).text


def test_stranger_is_sent_to_sign_in_even_from_a_fragment(client, north):
    address = reverse("people", args=[north.pk])

    assert client.get(address).url == reverse("sign-in")
    fragment = client.get(address, headers={"HX-Request": "true"})
    assert (fragment.status_code, fragment["HX-Redirect"]) == (401, reverse("sign-in"))


def test_page_for_a_crash_needs_no_database_and_no_request(rf):
    assert b"Something went wrong" in server_error(rf.get("/")).content
