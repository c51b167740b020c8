import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse
from django.utils import timezone

from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite
from judging.accounts.owners import add_creator, owner_link
from judging.idempotency import submissions
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Credential, StoredResponse
from tests.support.forms import find_form, read_forms
from tests.support.track import as_uploads
from tests.support.urls import every_url, undone
from tests.support.visitors import signed_in


@pytest.fixture
def north(db):
    campaign = Campaign.objects.create(name="north", targets=[8], status="open")
    add_creator(campaign)
    return campaign


@pytest.fixture
def owner(db):
    return signed_in(owner_link())


def open_form(client, page, campaign, label):
    return find_form(client.get(reverse(page, args=[campaign.pk])), label)


def test_every_post_form_carries_its_idempotency_key():
    for template in (settings.ASSETS / "templates").rglob("*.html"):
        for form in re.findall(r'<form[^>]*method="post".*?</form>', template.read_text(), re.S):
            is_sent_by_the_desk = "desk-subtopics" in form
            has_key = re.search(r"csrf_token|_form\.html|_link_field\.html", form)
            assert has_key or is_sent_by_the_desk, template


def walk_post_forms(client, ids):
    """Each button of each POST form, on every page whose parameters are among the ids."""
    for name, parameters in every_url(get_resolver()):
        if name.startswith("api:") or not ids.keys() >= set(parameters):
            continue
        page = client.get(reverse(name, kwargs={key: ids[key] for key in parameters}))
        if page.status_code != 200 or page.streaming:
            continue
        for form in read_forms(page):
            # Signing in and out run each time, and have their own test.
            if form.method == "post" and form.action not in (reverse("join"), reverse("sign-out")):
                yield from ((form, button) for button in form.buttons)


def test_every_form_sent_twice_acts_once_and_answers_the_same(campaign, owner, judge):
    add_creator(campaign)
    ann = admit(campaign, "ann")
    invite(campaign, "ann")
    issue_token(ann, "CI")
    judge(ann, 11)
    run_due_jobs()
    ids = {
        "campaign_id": campaign.pk,
        "person_id": ann.pk,
        "token_id": ann.credentials.tokens().get().pk,
    }
    typed = {"names": "bob", "label": "CI", "name": "trial", "assessor": ann.pk, "topics": 2}
    pressed = set()

    for form, button in walk_post_forms(owner, ids):
        fields = {name: typed[name] for name in typed.keys() & form.fields.keys()}
        with undone():
            first = form.press(button, fields)
            with CaptureQueriesContext(connection) as queries:
                second = form.press(button, fields)
        assert first.status_code < 400, form.action
        assert (second.get("Location"), second.text) == (first.get("Location"), first.text)
        assert all(query["sql"].startswith("SELECT") for query in queries), form.action
        pressed.add(button["text"])

    assert pressed >= {"Make links", "Make a token", "Create the campaign", "Remove"}


def test_repeat_shows_the_same_links_which_are_not_stored_in_the_clear(north, owner):
    form = open_form(owner, "people", north, "Make links")

    first, second = (form.submit({"names": "ann\nbob"}) for _ in range(2))

    secrets = [link.partition("#")[2] for _, link in first.context["links"]]
    stored = bytes(StoredResponse.objects.get().ciphertext).decode()
    assert [secret in second.text and secret not in stored for secret in secrets] == [True, True]
    assert "no-store" in second["Cache-Control"]
    assert Credential.objects.filter(member__campaign=north).count() == 2


def test_another_session_is_not_shown_the_token(north, owner):
    form = open_form(owner, "tokens", north, "Make a token")
    secret = form.submit({"label": "CI"}).context["secret"]

    form.client = signed_in(invite(north, "ann"))

    assert form.submit({"label": "CI"}).status_code == 404
    assert secret not in form.submit({"label": "CI"}).text


def test_other_fields_or_a_fresh_page_make_a_new_submission(north, owner):
    form = open_form(owner, "tokens", north, "Make a token")

    form.submit({"label": "CI"})
    form.submit({"label": "laptop"})
    open_form(owner, "tokens", north, "Make a token").submit({"label": "CI"})

    assert Credential.objects.tokens().count() == 3


def test_campaign_is_created_once_and_the_repeat_leads_to_it(owner, track):
    form = find_form(owner.get(reverse("new-campaign")), "Create the campaign")

    for _ in range(2):
        page = form.submit({"name": "trial"} | as_uploads(track.files))

    batch = Campaign.objects.get().imports.get()
    assert page.redirect_chain == [(reverse("import", args=[batch.campaign_id, batch.pk]), 302)]
    assert batch.uploads.count() == 2 + len(track.runs)


def test_corrected_file_of_the_same_name_and_size_is_a_new_submission(north, owner):
    form = open_form(owner, "files", north, "Upload and check")

    for content in (b"1 0 a 1", b"1 0 a 1", b"1 0 a 2"):
        form.submit({"qrels": SimpleUploadedFile("qrels.txt", content)})

    assert north.imports.count() == 2


@pytest.mark.parametrize("was_first_received", [True, False])
def test_repeat_shows_the_first_message_once(north, owner, was_first_received):
    form = open_form(owner, "settings", north, "Delete the campaign")
    form.submit({"name": "north"}, follow=False)
    if not was_first_received:
        del owner.cookies["messages"]

    page = form.submit({"name": "north"}).text

    assert page.count("north is deleted") == 1
    assert "already been sent" in page


def test_repeat_waits_for_a_first_submission_that_is_still_running(north, owner, monkeypatch):
    form = open_form(owner, "tokens", north, "Make a token")
    first = form.submit({"label": "CI"})
    finished = StoredResponse.objects.get()
    StoredResponse.objects.update(ciphertext=None)

    with monkeypatch.context() as patch:
        patch.setattr(submissions, "LONGEST_WAIT_SECONDS", 0.1)
        assert form.submit({"label": "CI"}).status_code == 409
    monkeypatch.setattr(submissions.time, "sleep", lambda _: finished.save())

    assert form.submit({"label": "CI"}).text == first.text


def test_refused_submission_can_be_tried_again(north, owner):
    form = open_form(owner, "tokens", north, "Make a token")
    north.members.update(role="assessor")
    assert form.submit({"label": "CI"}).status_code == 404

    north.members.update(role="organiser")

    assert form.submit({"label": "CI"}).context["secret"]


def test_old_responses_are_erased(north, owner):
    form = open_form(owner, "tokens", north, "Make a token")
    form.submit({"label": "CI"})
    StoredResponse.objects.update(created_at=timezone.now() - timedelta(days=2))

    form.submit({"label": "laptop"})

    assert StoredResponse.objects.count() == 1


def test_same_page_signs_in_again_after_another_link(north, owner):
    form = find_form(owner.get(reverse("join")), "Continue")
    links = {name: invite(north, name) for name in ("ann", "bob")}

    for name in ("ann", "ann", "bob", "ann"):
        form.submit({"link": links[name]}, follow=False)
        assert f"<h1>{name}</h1>" in owner.get(reverse("account", args=[north.pk])).text
