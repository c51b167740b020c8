import pytest
from click.testing import CliRunner
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.test import Client
from django.urls import reverse

from judging.accounts.access import acting_as
from judging.accounts.members import admit, invite, remove
from judging.accounts.owners import add_creator, owner_link
from judging.models import Campaign, Credential
from qrelay_site.cli import main
from tests.support.visitors import can_open, signed_in, with_token


class Chain:
    """Ann makes a link for Bob, as Bob one for Cy, and as Cy a token and a link of Cy's own."""

    def __init__(self):
        self.campaign = Campaign.objects.create(name="north", targets=[8], status="open")
        add_creator(self.campaign)
        self.owner = signed_in(owner_link())
        invited = {"names": "ann\nbob\ncy", "role": "organiser"}
        links = self.post(self.owner, "people", fields=invited).context["links"]
        self.ann, self.bob, self.cy = (signed_in(link) for _, link in links)
        self.as_bob = self.open_new_link(self.ann, "bob")
        self.as_cy = self.open_new_link(self.as_bob, "cy")
        self.own_link = signed_in(self.post(self.as_cy, "account").context["link"])
        self.token = self.make_token(self.as_cy)

    def post(self, client, page, name=None, fields=()):
        person = [self.campaign.members.get(name=name).pk] if name else []
        address = reverse(page, args=[self.campaign.pk, *person])
        return client.post(address, dict(fields), follow=True)

    def open_new_link(self, client, name):
        [(_, link)] = self.post(client, "new-link", name).context["links"]
        return signed_in(link)

    def make_token(self, client):
        return with_token(self.post(client, "tokens", fields={"label": "CI"}).context["secret"])

    def admits(self, *browsers):
        return [can_open(browser, "account", self.campaign) for browser in browsers]

    def is_broken(self):
        has_token = self.token.get("/api/campaigns").status_code == 200
        return not has_token and not any(self.admits(self.as_bob, self.as_cy, self.own_link))


@pytest.fixture
def chain(db):
    chain = Chain()
    assert not chain.is_broken()
    return chain


@pytest.mark.parametrize("change", ["remove", "demote", "revoke"])
def test_the_whole_chain_is_revoked_and_nothing_else(chain, change):
    own_token = chain.make_token(chain.cy)

    page = chain.post(chain.owner, change, "ann")

    assert chain.is_broken()
    assert chain.admits(chain.ann, chain.bob, chain.cy) == [change == "demote", True, True]
    assert own_token.get("/api/campaigns").status_code == 200
    assert [person.name for person, _ in page.context["links"]] == ["bob", "cy"]
    assert f"Revoked {3 if change == 'demote' else 4} links and 1 token." in page.text


def test_swapping_a_link_for_a_new_one_does_not_escape_the_chain(chain):
    chain.post(chain.as_bob, "revoke", "bob")
    assert chain.admits(chain.as_bob) == [True]

    chain.post(chain.owner, "remove", "ann")

    assert chain.is_broken()


def test_stepping_down_first_does_not_escape_the_chain(chain):
    chain.post(chain.ann, "demote", "ann")
    assert not chain.is_broken()

    chain.post(chain.owner, "remove", "ann")

    assert chain.is_broken()


def test_chain_from_before_parents_were_recorded_is_revoked(chain):
    Credential.objects.update(parent=None, is_parent_known=False)
    Credential.objects.tokens().update(maker=None)

    chain.post(chain.owner, "remove", "ann")

    assert chain.is_broken()
    assert chain.admits(chain.bob) == [True]


def test_revoking_an_owner_revokes_what_they_made(chain):
    done = CliRunner().invoke(main, ["owner", "--revoke"])

    assert chain.is_broken()
    assert "Revoked 7 links and 1 token." in done.output
    assert "north: ann\n  north: bob\n  north: cy" in done.output


def test_restoring_a_deleted_campaign_revives_nothing(chain):
    chain.post(chain.owner, "remove", "ann")
    chain.post(chain.owner, "delete-campaign", fields={"name": "north"})

    chain.post(chain.bob, "undelete-campaign")

    assert chain.is_broken()
    assert chain.admits(chain.ann, chain.bob) == [False, True]
    assert "had already been restored" in chain.post(chain.owner, "undelete-campaign").text


def test_request_that_was_under_way_during_a_removal_grants_nothing(db):
    campaign = Campaign.objects.create(name="north", targets=[8])
    invite(campaign, "ann", "organiser")
    as_the_request_saw_her = admit(campaign, "ann")

    remove(add_creator(campaign), admit(campaign, "ann"))

    with pytest.raises(PermissionDenied), acting_as(as_the_request_saw_her):
        pass


@pytest.mark.parametrize("change", ["remove", "demote", "revoke"])
def test_organisers_invited_through_the_chain_lose_that_role(chain, change):
    for browser, name in [(chain.ann, "dee@example.org"), (chain.as_cy, "eve@example.org")]:
        chain.post(browser, "people", fields={"names": name, "role": "organiser"})
    # With no link left to revoke, she would still get in by single sign-on.
    chain.post(chain.ann, "revoke", "dee@example.org")
    by_sign_on = Client()
    by_sign_on.force_login(User.objects.create(username="dee", email="dee@example.org"))
    assert can_open(by_sign_on, "people", chain.campaign)
    ann = chain.campaign.members.get(name="ann")

    question = chain.owner.get(reverse(change, args=[chain.campaign.pk, ann.pk]))
    page = chain.post(chain.owner, change, "ann")

    organisers = chain.campaign.members.filter(role="organiser").exclude(pk=ann.pk)
    assert {each.name for each in organisers} == {"Site owner", "bob", "cy"}
    assert not can_open(by_sign_on, "people", chain.campaign)
    assert "eve@example.org came in through ann" in question.text
    assert ("eve@example.org", "assessor") in [
        (who.name, who.role) for who, _ in page.context["links"]
    ]
    assert "eve@example.org can now only judge" in page.text


def test_an_organiser_who_removes_their_inviter_keeps_the_role(chain):
    invited = chain.post(chain.ann, "people", fields={"names": "dee", "role": "organiser"})
    dee = signed_in(invited.context["links"][0][1])

    chain.post(dee, "remove", "ann")

    assert can_open(dee, "people", chain.campaign)
