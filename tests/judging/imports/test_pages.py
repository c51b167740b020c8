"""Staging, confirming and withdrawing in the browser."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from evaluation.tasks import request_stale_snapshots
from judging.accounts.owners import add_creator, owner_account
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Import, Judgment, Upload, UploadChunk
from tests.support.forms import find_form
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


@pytest.fixture
def owner(client, db):
    client.force_login(owner_account())
    return client


def follow(response):
    """The page that a form leads to, once the worker has done its part."""
    run_due_jobs(queue="imports")
    return response.client.get(response.url, follow=True)


def create(owner, track, **files):
    return follow(owner.post(reverse("new-campaign"), DESIGN | as_uploads(track.files) | files))


def add(owner, campaign, **files):
    add_creator(campaign)
    return follow(owner.post(reverse("files", args=[campaign.pk]), files))


def press(page, label, fields=()):
    return follow(find_form(page, label).submit(fields, follow=False))


def change(owner, name, fields):
    upload = Upload.stored.filter(name=name).last()
    ids = [upload.batch.campaign_id, upload.batch_id, upload.pk]
    return follow(owner.post(reverse("change-file", args=ids), fields))


def test_campaign_opens_only_once_its_preview_is_confirmed(owner, track):
    page = create(owner, track)

    assert "Adds 4 runs" in page.text
    assert Campaign.objects.get().status == "draft"

    page = press(page, "Import")

    campaign = Campaign.objects.get()
    assert (campaign.status, campaign.targets, campaign.measure) == ("open", [4, 8], "nDCG@20")
    assert campaign.grade_labels == ["No", "Partly", "Yes"]
    assert "6 topics and 4 runs" in page.text
    assert "<b>Trial" not in page.text
    assert set(UploadChunk.objects.values_list("upload__role", flat=True)) == {"documents"}


def test_each_bad_file_is_replaced_or_removed_by_itself(owner, track):
    bad = [SimpleUploadedFile(name, b"1 Q0 D1-1 1 high x\n") for name in ("a.txt", "b.txt")]
    gold = SimpleUploadedFile("gold.txt", b"99 0 D1-1 1\n")
    page = create(owner, track, runs=[*bad, *as_uploads(track.files)["runs"]], gold=gold)
    assert "replace or remove a.txt, b.txt below" in page.text

    good = SimpleUploadedFile("a2.txt", b"1 Q0 D1-1 1 2 mended\n")
    change(owner, "a.txt", {"action": "replace", "file": good})
    assert "remove gold.txt below" in change(owner, "b.txt", {"action": "remove"}).text
    change(owner, "gold.txt", {"action": "remove"})
    page = change(owner, "gold.txt", {"action": "remove"})

    assert "has been removed or replaced" in page.text
    assert "6 topics and 5 runs" in press(page, "Import").text


def test_missing_documents_are_supplied_or_left_out(owner, track):
    lines = track.documents.read_bytes().splitlines(keepends=True)
    first, more = (SimpleUploadedFile(f"{n}.jsonl", b"".join(lines[n::3])) for n in (0, 1))
    page = press(create(owner, track, documents=first), "Check again", {"documents": more})
    assert "There is no text for" in page.text

    page = press(press(page, "Leave them out, as not relevant"), "Import")

    assert "Left out of the pools" in page.text
    assert Upload.objects.filter(role="documents", is_counted=True).count() == 2


def test_refused_new_campaign_form_keeps_its_files(owner, track):
    files = as_uploads(track.files)
    documents = files.pop("documents")
    page = owner.post(reverse("new-campaign"), DESIGN | files | {"min_grade": 9})
    assert "Your files are kept" in page.text
    assert not Campaign.objects.live().exists()

    page = press(page, "Create the campaign", {"min_grade": 1, "documents": documents})

    assert "6 topics and 4 runs" in press(page, "Import").text
    assert Campaign.objects.count() == 1


def test_role_is_corrected_before_anything_counts(owner, campaign):
    page = add(owner, campaign, qrels=SimpleUploadedFile("model.txt", b"1 0 D1-1 1\n"))
    assert "as people&#x27;s judgments" in page.text
    stale = find_form(page, "Import")

    page = change(owner, "model.txt", {"role": "machine_labels"})

    assert "changed after the preview" in follow(stale.submit(follow=False)).text
    assert "as machine labels" in press(page, "Import").text
    assert not Judgment.stored.exists()


def test_fields_are_shown_and_corrected(owner, campaign):
    table = b"need,thing,first,second\n1,D1-1,0,3\n1,D1-2,1,2\n"
    add(owner, campaign, qrels=SimpleUploadedFile("sheet.csv", table))
    fields = {"field-topic": "need", "field-document": "thing", "field-grade": "second"}

    page = change(owner, "sheet.csv", {"role": "qrels", **fields})

    assert "need, thing, first, second" in page.text
    assert '<td dir="auto">D1-2</td><td dir="auto">2</td>' in page.text
    press(page, "Import")
    assert list(Judgment.objects.values_list("grade", flat=True)) == [3, 2]


def test_preview_is_made_again_when_the_campaign_changes(owner, campaign, write):
    late = write("late.txt", "1 Q0 D1-1 1 2 late\n")
    page = add(owner, campaign, **as_uploads({"runs": late}))

    import_now(campaign, {"runs": late})

    assert "already has a run named late" in press(page, "Import").text


def test_waiting_import_names_the_missing_worker_and_can_be_cancelled_and_discarded(
    owner, campaign
):
    page = add(owner, campaign, qrels=SimpleUploadedFile("q.txt", b"1 0 D1-1 1\n"))
    page = find_form(page, "Import").submit()
    ids = [campaign.pk, Import.objects.latest("pk").pk]
    assert "No worker is running" in owner.get(reverse("import-progress", args=ids)).text

    assert "What will change" in press(page, "Cancel the import").text
    press(owner.get(reverse("discard-import", args=ids)), "Discard")

    assert not Judgment.stored.exists()
    assert not UploadChunk.objects.exists()


def test_withdrawal_asks_first_and_the_history_says_who_did_it(owner, campaign, write):
    add_creator(campaign)
    batch = import_now(campaign, {"qrels": write("q.txt", "1 0 D1-1 1\n1 0 D1-2 0\n")})
    address = reverse("withdraw-import", args=[campaign.pk, batch.pk])

    question, stale = owner.get(address), owner.get(address)
    assert "2 grades on 1 topic" in question.text
    assert Judgment.objects.count() == 2
    assert "Withdrawn by Site owner" in press(question, "Withdraw").text
    assert Judgment.objects.count() == 0

    page = press(stale, "Withdraw")

    assert "Nothing was withdrawn" in page.text
    assert "Restored q.txt" in press(page, "Restore").text
    assert Judgment.objects.count() == 2


def test_run_page_shows_its_own_scores_after_another_is_withdrawn(
    owner, campaign, add_member, judge
):
    add_creator(campaign)
    judge(add_member(campaign), 8)
    address = reverse("run", args=[campaign.pk, 0])
    request_stale_snapshots()
    run_due_jobs()

    press(owner.get(reverse("withdraw-run", args=[campaign.pk]), {"run": "r0"}), "Withdraw")

    page = owner.get(address)
    assert (page.context["run"].name, page.context["summary"].name) == ("r1", "r1")
