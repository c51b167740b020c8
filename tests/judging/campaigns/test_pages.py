import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from judging.accounts.owners import owner_account
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, UploadChunk
from tests.support.track import as_uploads

DESIGN = {
    "name": "<b>Trial</b>",
    "kind": "adhoc",
    "measure": "ndcg@20",
    "strategy": "statap",
    "targets": "4, 8",
    "pool_depth": 10,
    "grade_labels": "No\r\nPartly\r\nYes\r\n",
    "min_grade": 2,
}
SETTINGS = {
    "name": "trial",
    "second_opinion_share": 20,
    "budget": 50,
    "budget_unit": "money",
    "hourly_rate": 25,
    "currency": "EUR",
    "stop_confidence": 90,
}


@pytest.fixture
def owner(client, db):
    client.force_login(owner_account())
    return client


def submit(client, address, fields):
    address = client.post(address, fields).url
    run_due_jobs(queue="imports")
    return client.get(address).text


def test_campaign_is_created_from_uploads_which_are_then_discarded(owner, track):
    page = submit(owner, reverse("new-campaign"), DESIGN | as_uploads(track.files))

    campaign = Campaign.objects.get()
    assert (campaign.status, campaign.targets) == ("open", [4, 8])
    assert campaign.measure == "nDCG@20"
    assert campaign.grade_labels == ["No", "Partly", "Yes"]
    assert "6 topics and 4 runs" in page
    assert "<b>Trial" not in page
    assert not UploadChunk.objects.exists()


def test_bad_file_can_be_replaced_without_giving_the_others_again(owner, track):
    bad = {"topics": SimpleUploadedFile("twice.tsv", b"1\tmills\n1\tkelp\n")}
    page = submit(owner, reverse("new-campaign"), DESIGN | as_uploads(track.files) | bad)
    assert "twice.tsv" in page
    assert "line 2" in page

    address = reverse("files", args=[Campaign.objects.get().pk])
    page = submit(owner, address, as_uploads({"topics": [track.topics]}))

    assert "6 topics and 4 runs" in page


def test_missing_documents_can_be_supplied_afterwards(owner, track):
    lines = track.documents.read_bytes().splitlines(keepends=True)
    first, rest = (SimpleUploadedFile("d.jsonl", b"".join(x)) for x in (lines[:99], lines[99:]))
    fields = DESIGN | as_uploads(track.files) | {"documents": first}
    assert "There is no text for" in submit(owner, reverse("new-campaign"), fields)

    address = reverse("files", args=[Campaign.objects.get().pk])

    assert "6 topics and 4 runs" in submit(owner, address, {"documents": rest})


def test_waiting_import_says_that_the_worker_is_missing(owner, track):
    owner.post(reverse("new-campaign"), DESIGN | as_uploads(track.files))

    page = owner.get(reverse("import-progress", args=[Campaign.objects.get().pk])).text

    assert "No worker is running" in page


def test_settings_are_saved_and_logged(client, campaign, add_member):
    client.force_login(add_member(campaign, role="organiser").user)

    client.post(reverse("settings", args=[campaign.pk]), SETTINGS | {"is_paused": "on"})

    campaign.refresh_from_db()
    assert (campaign.second_opinion_share, campaign.stop_confidence) == (0.2, 0.9)
    assert (campaign.budget, campaign.status) == (50, "paused")
    assert "Budget: 50" in campaign.audit_entries.get().what


def test_budget_in_money_needs_a_rate(client, campaign, add_member):
    client.force_login(add_member(campaign, role="organiser").user)

    page = client.post(reverse("settings", args=[campaign.pk]), SETTINGS | {"hourly_rate": 0}).text

    assert "needs an hourly rate" in page


def test_the_log_names_only_the_settings_that_changed(client, campaign, add_member):
    client.force_login(add_member(campaign, role="organiser").user)
    address = reverse("settings", args=[campaign.pk])
    client.post(address, SETTINGS)

    client.post(address, SETTINGS | {"budget": 60})

    assert campaign.audit_entries.last().what == "Changed settings. Budget: 60"


def test_missing_documents_are_left_out_with_one_button(owner, track):
    some = b"".join(track.documents.read_bytes().splitlines(keepends=True)[::2])
    fields = DESIGN | as_uploads(track.files) | {"documents": SimpleUploadedFile("d.jsonl", some)}
    assert "Leave them out" in submit(owner, reverse("new-campaign"), fields)

    page = submit(owner, reverse("files", args=[Campaign.objects.get().pk]), {"skip_missing": "on"})

    assert "Left out of the pools" in page


def test_refused_additions_are_not_kept(client, campaign, add_member):
    client.force_login(add_member(campaign, role="organiser").user)
    bad = {"runs": SimpleUploadedFile("late.txt", b"no run")}

    assert "Nothing was imported" in submit(client, reverse("files", args=[campaign.pk]), bad)
    assert not UploadChunk.objects.exists()
