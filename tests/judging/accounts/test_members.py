import pytest
from django.urls import reverse

from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite
from judging.accounts.owners import add_creator, owner_link, revoke_owner
from judging.assignments.dispatch import take_topic
from judging.models import Campaign, Credential
from tests.support.forms import find_form
from tests.support.visitors import can_open, signed_in, use_link, with_token


@pytest.fixture
def north(db):
    return Campaign.objects.create(name="north", targets=[8], status="open")


@pytest.fixture
def organiser(north):
    return signed_in(invite(north, "olga", role="organiser"))


def change(client, what, person):
    return client.post(reverse(what, args=[person.campaign_id, person.pk]), follow=True)


def logged(campaign):
    return [str(action) for action in campaign.audit_entries.order_by("pk")]


def test_inviting_several_gives_each_a_link_once(north, organiser):
    address = reverse("people", args=[north.pk])

    response = organiser.post(address, {"names": " Ann  Lee \r\n\r\n<b>Bob</b>\r\n"})

    links = {person.name: link for person, link in response.context["links"]}
    assert list(links) == ["Ann Lee", "<b>Bob</b>"]
    assert "<b>" not in response.text
    assert "no-store" in response["Cache-Control"]
    assert can_open(signed_in(links["Ann Lee"]), "account", north)
    assert not can_open(signed_in(links["Ann Lee"]), "people", north)
    assert links["Ann Lee"] not in organiser.get(address).text
    assert logged(north)[0] == "olga: Invited Ann Lee as assessor"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("ann\nOLGA", "olga would be here twice"),
        ("ann\nAnn", "twice"),
        ("ann\n" + "x" * 151, "151"),
    ],
)
def test_one_bad_name_invites_nobody(north, organiser, names, cause):
    response = organiser.post(reverse("people", args=[north.pk]), {"names": names})

    assert cause in response.text
    assert north.members.count() == 1


def test_revoking_ends_sessions_links_and_tokens(client, north, organiser):
    link, ann = invite(north, "ann"), admit(north, "ann")
    browser, script = signed_in(link), with_token(issue_token(ann, "ci"))

    change(organiser, "revoke", ann)
    (_, fresh), *_ = change(organiser, "new-link", ann).context["links"]

    assert not can_open(browser, "account", north)
    assert use_link(client, link).status_code == 401
    assert script.get("/api/campaigns").status_code == 401
    assert can_open(signed_in(fresh), "account", north)


def test_revoking_your_own_links_leaves_you_a_new_one(north, organiser):
    elsewhere = signed_in(invite(north, "olga"))

    (_, link), *_ = change(organiser, "revoke", admit(north, "olga")).context["links"]

    assert not can_open(elsewhere, "people", north)
    assert can_open(organiser, "people", north)
    assert can_open(signed_in(link), "people", north)


@pytest.mark.parametrize("what", ["demote", "remove"])
def test_a_former_organiser_cannot_come_back_by_links_that_they_made(north, organiser, what):
    fields = {"names": "ann\nbob", "role": "organiser"}
    made = organiser.post(reverse("people", args=[north.pk]), fields).context["links"]
    ann, *kept_by_olga = (signed_in(link) for _, link in made[:1] + made)
    unrelated = signed_in(invite(north, "cy"))

    fresh = change(ann, what, admit(north, "olga")).context["links"]

    assert not any(can_open(browser, "account", north) for browser in kept_by_olga)
    assert can_open(ann, "people", north)
    assert can_open(unrelated, "account", north)
    browsers = [signed_in(link) for _, link in fresh]
    assert all(can_open(browser, "account", north) for browser in browsers)
    assert [can_open(browser, "people", north) for browser in browsers] == [True, False]


def test_change_of_role_applies_to_open_sessions(north, organiser):
    browser = signed_in(invite(north, "ann"))

    change(organiser, "promote", admit(north, "ann"))
    assert can_open(browser, "people", north)
    change(browser, "demote", admit(north, "olga"))

    assert not can_open(organiser, "people", north)
    assert logged(north) == ["olga: Made ann an organiser", "ann: Made olga an assessor"]


@pytest.mark.parametrize(
    ("what", "cause"), [("demote", "is the only organiser"), ("remove", "cannot remove yourself")]
)
def test_last_organiser_stays(north, organiser, what, cause):
    response = change(organiser, what, admit(north, "olga"))

    assert cause in response.text
    assert can_open(organiser, "people", north)


@pytest.mark.parametrize("what", ["demote", "remove"])
def test_owner_cannot_lose_the_campaign_while_an_owner(north, organiser, what):
    creator, owner = add_creator(north), signed_in(owner_link())

    for visitor in (owner, organiser):
        assert "owns this campaign" in change(visitor, what, creator).text
    assert can_open(owner, "people", north)

    revoke_owner(creator.name)
    change(organiser, what, creator)
    assert not north.members.get(pk=creator.pk).is_organiser


@pytest.mark.parametrize(
    ("what", "button", "warning"),
    [
        ("remove", "Remove", "1 link and 1 token will stop working"),
        ("revoke", "Revoke links", "1 link and 1 token will stop working"),
        ("demote", "Make assessor", "ann will only judge"),
    ],
)
def test_withdrawing_access_asks_first(north, organiser, what, button, warning):
    browser, ann = signed_in(invite(north, "ann", "organiser")), admit(north, "ann")
    issue_token(ann, "CI")
    address = reverse(what, args=[north.pk, ann.pk])
    assert f'href="{address}"' in organiser.get(reverse("people", args=[north.pk])).text

    question = organiser.get(address)
    assert warning in question.text
    assert can_open(browser, "people", north)

    find_form(question, button).submit()
    assert not can_open(browser, "people", north)


def test_removal_is_undone_with_a_new_link(client, north, organiser):
    old, ann = invite(north, "ann"), admit(north, "ann")

    page = find_form(change(organiser, "remove", ann), "Bring back").submit()

    [(_, new)] = page.context["links"]
    assert can_open(signed_in(new), "account", north)
    assert use_link(client, old).status_code == 401


@pytest.mark.parametrize(
    ("done", "what"),
    [
        (["promote"], "promote"),
        ([], "demote"),
        (["revoke"], "revoke"),
        (["remove"], "remove"),
        (["remove"], "new-link"),
        (["remove", "reinstate"], "reinstate"),
    ],
)
def test_change_from_a_stale_page_says_that_nothing_happened(north, organiser, done, what):
    invite(north, "ann")
    ann = admit(north, "ann")
    for earlier in done:
        change(organiser, earlier, ann)
    before = logged(north)

    page = change(organiser, what, ann).text

    assert "so nothing was" in page
    assert "notice success" not in page
    assert logged(north) == before


def test_revoking_on_the_owners_row_says_what_it_did(north, organiser):
    creator = add_creator(north)
    assert "nothing was revoked" in change(organiser, "revoke", creator).text

    issue_token(creator, "CI")
    page = change(organiser, "revoke", creator).text

    assert "can still sign in as an owner" in page
    assert "Revoked 1 token." in page


def test_links_are_made_at_once_for_all_who_have_none(north, organiser):
    add_creator(north)
    for name in ("ann", "bob"):
        admit(north, name)
    page = organiser.get(reverse("people", args=[north.pk]))

    links = find_form(page, "Make links for the 2 people who have none").submit().context["links"]

    assert [person.name for person, _ in links] == ["ann", "bob"]


def test_removal_frees_the_topic_and_keeps_the_judgments(campaign, judge):
    organiser = signed_in(invite(campaign, "olga", role="organiser"))
    browser, ann = signed_in(invite(campaign, "ann", role="organiser")), admit(campaign, "ann")
    judge(ann, 3)
    topic = take_topic(ann).topic

    change(organiser, "remove", ann)

    assert not can_open(browser, "account", campaign)
    assert take_topic(admit(campaign, "bob")).topic == topic
    back = admit(campaign, "Ann")
    assert (back.judgments.count(), back.is_organiser) == (3, False)
    assert not can_open(browser, "account", campaign)


def test_token_is_shown_once_and_can_be_revoked(north, organiser):
    address = reverse("tokens", args=[north.pk])
    secret = organiser.post(address, {"label": "CI"}).context["secret"]
    assert with_token(secret).get("/api/campaigns").json()[0]["name"] == "north"
    assert secret not in organiser.get(address).text

    revoke = reverse("revoke-token", args=[north.pk, Credential.objects.tokens().get().pk])
    question = organiser.get(revoke)
    assert with_token(secret).get("/api/campaigns").status_code == 200
    find_form(question, "Revoke").submit()

    assert "already revoked" in organiser.post(revoke, follow=True).text
    assert with_token(secret).get("/api/campaigns").status_code == 401
    assert "Revoked the API token" in organiser.get(reverse("audit-log", args=[north.pk])).text
