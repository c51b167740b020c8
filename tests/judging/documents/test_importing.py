"""Images and PDFs, as commands and uploads bring them."""

import base64
import json

import pytest

from judging.desk.rendering import render_document
from judging.imports.immediate import import_now, tidy_now
from judging.imports.withdrawal import restore_files, withdraw_files
from judging.models import Campaign
from tests.support.files import write, zipped
from tests.support.media import PHOTOS, PRODUCTS, pdf, picture, serving, write_pool, write_shop


def list_notes(campaign):
    return " ".join(campaign.imports.latest("pk").notes["Documents"])


def render(campaign, key):
    return render_document(campaign.documents.get(key=key))


def test_a_command_copies_files_beside_its_table_and_downloads_each_url_once(
    open_shop, colours, tmp_path
):
    write(tmp_path, picture("green"), "photos/a.png")
    with serving({"b": picture("blue"), "hidden.png": picture()}) as (address, asked):
        rows = [f"A,Bench,photos/a.png,{address}/hidden.png", f"B,Stool,{address}/b,"]
        table = "\n".join(["sku,name,photo,seller", *rows, f"C,Chair,{address}/b,"])
        documents = [write(tmp_path, table, "products.csv")]

        campaign = open_shop(write_pool(tmp_path, "ABC") | {"documents": documents})

    assert [colours(campaign, key) for key in "ABC"] == [["green"], ["blue"], ["blue"]]
    assert asked == ["/b"]
    assert address not in render(campaign, "B")


def test_an_upload_gets_only_its_own_files_until_a_command_gives_the_rest(
    upload_shop, colours, tmp_path
):
    private = write(tmp_path, picture("green"), "private.png")
    with serving({"b.png": picture("blue")}) as (address, asked):
        table = (
            f"sku,name,photo\nA,Bench,photos/red.png\nB,Stool,{address}/b.png\nC,Chair,{private}"
        )
        documents = [write(tmp_path, table, "shop.csv"), write(tmp_path, zipped(PHOTOS), "all.zip")]

        campaign = upload_shop(write_pool(tmp_path, "ABC") | {"documents": documents})

        assert [colours(campaign, key) for key in "ABC"] == [["red"], [], []]
        assert "is a URL" in list_notes(campaign)
        import_now(campaign, {"documents": [write(tmp_path, "id,text\nB,Other\n", "other.csv")]})
        assert asked == []

        import_now(campaign, {"documents": documents[:1]})

    assert [colours(campaign, key) for key in "ABC"] == [["red"], ["blue"], ["green"]]


def test_a_broken_or_missing_image_is_reported_and_loses_nothing_else(open_shop, colours, tmp_path):
    media = {"photos/red.png": picture("red"), "photos/copy.png": picture()[:30]}

    campaign = open_shop(write_shop(tmp_path, media=media))

    assert "(B: photos/copy.png): it is" in list_notes(campaign)
    assert "(C: photos/blue.png): it was not found" in list_notes(campaign)
    assert colours(campaign, "A") == ["red"]
    assert all(part in render(campaign, "B") for part in ("Oak bench", "is missing"))
    assert campaign.topics.get().pool.duplicates == [0, 1, 2, 3, 4]


def test_late_images_count_with_their_import_and_leave_with_it(open_shop, colours, tmp_path):
    campaign = open_shop(write_shop(tmp_path, media={}))
    late = {"documents": [write(tmp_path, zipped(PHOTOS), "photos.zip")]}
    gold = [write(tmp_path, "1 0 unknown 1\n", "gold.txt")]

    assert import_now(campaign, late | {"gold": gold}).status != "done"
    assert colours(campaign, "C") == []

    batch = import_now(campaign, late)
    assert colours(campaign, "C") == ["blue"]
    assert "is missing" not in render(campaign, "C")

    withdraw_files(campaign, batch.uploads.all(), "olga")
    tidy_now(campaign)
    assert colours(campaign, "C") == []


def test_a_failed_import_leaves_no_image(db, tmp_path):
    campaign = Campaign.objects.create(name="shop", targets=[8])

    batch = import_now(campaign, write_shop(tmp_path) | write_pool(tmp_path, "AZ"))

    assert batch.status == "missing"
    assert campaign.images.count() == campaign.document_fields.count() == 0


def test_a_folder_of_pdfs_and_images_is_a_corpus(open_shop, colours, tmp_path):
    files = {"a.pdf": pdf("Oak <b>"), "b.pdf": pdf("Oak <b>"), "c.png": picture(), "d.png": b"x"}
    documents = [write(tmp_path, zipped(files), "all.zip")]

    campaign = open_shop(write_pool(tmp_path, "abcd") | {"documents": documents}, skip_missing=True)

    assert render(campaign, "a").count("Oak &lt;b&gt;") == 1
    assert colours(campaign, "c") == ["red"]
    assert campaign.topics.get().pool.duplicates == [0, 0, 2]
    assert "(d): it is not a PDF or an image" in list_notes(campaign)


def test_an_inline_image_is_stored_once(open_shop, colours, tmp_path):
    encoded = base64.b64encode(picture("blue")).decode()
    record = json.dumps({"id": "A", "image": f"data:image/png;base64,{encoded}"})

    campaign = open_shop(write_pool(tmp_path, "A") | {"documents": [write(tmp_path, record)]})

    assert colours(campaign, "A") == ["blue"]
    assert encoded not in str(campaign.documents.values().get())


@pytest.mark.parametrize(("fields", "is_shown"), [(None, False), ({"show": "brand"}, True)])
def test_a_hidden_field_stays_hidden_in_a_later_import(db, tmp_path, fields, is_shown):
    campaign = Campaign.objects.create(name="shop", targets=[8])
    files = write_shop(tmp_path) | write_pool(tmp_path, "AZ")
    import_now(campaign, files, fields={"documents": {"hide": "brand"}}, skip_missing=True)
    later = write(tmp_path, PRODUCTS.replace("\nE,", "\nZ,"), "later.csv")

    import_now(campaign, {"documents": [later]}, fields={"documents": fields})

    assert ("Birchway" in render(campaign, "Z")) == is_shown


@pytest.mark.parametrize(
    "fields", [{"hide": "description+photo+name"}, {"title": "brand", "show": "gpt"}]
)
def test_a_later_import_with_no_mapping_is_laid_out_like_the_first(db, tmp_path, fields):
    campaign = Campaign.objects.create(name="shop", targets=[8])
    files = write_shop(tmp_path) | write_pool(tmp_path, "EZ")
    import_now(campaign, files, fields={"documents": fields}, skip_missing=True)
    later = write(tmp_path / "shop", PRODUCTS.replace("\nE,", "\nZ,"), "later.csv")

    import_now(campaign, {"documents": [later]})

    assert render(campaign, "Z") == render(campaign, "E").replace("document=E", "document=Z")


def test_a_preview_says_which_images_are_missing_and_stores_and_fetches_none(db, tmp_path):
    campaign = Campaign.objects.create(name="shop", targets=[8])
    with serving({}) as (address, asked):
        products = PRODUCTS.replace("photos/copy.png", f"{address}/copy.png")
        files = write_shop(tmp_path, products, {"photos/red.png": picture()})

        batch = import_now(campaign, files, is_preview=True)

    assert "Lacks 1 image or PDF" in " ".join(batch.changes)
    assert "(C: photos/blue.png): it was not found" in list_notes(campaign)
    assert (asked, campaign.images.count()) == ([], 0)


def test_a_preview_says_that_late_images_will_be_added(open_shop, colours, tmp_path):
    campaign = open_shop(write_shop(tmp_path, media={}))
    late = {"documents": [write(tmp_path, zipped(PHOTOS), "photos.zip")]}

    batch = import_now(campaign, late, is_preview=True)

    assert "Adds the missing images or PDFs of 5 documents." in batch.changes
    assert colours(campaign, "C") == []


def test_a_preview_shows_the_field_of_ids_that_the_runs_chose(db, tmp_path):
    campaign = Campaign.objects.create(name="shop", targets=[8])
    table = write(tmp_path, "id,code,name\n1,A,Bench\n2,B,Stool\n", "shop.csv")

    batch = import_now(
        campaign, write_pool(tmp_path, "AB") | {"documents": [table]}, is_preview=True
    )

    records = batch.uploads.get(role="documents").preview["records"]
    assert [record["id"] for record in records] == ["A", "B"]


@pytest.mark.parametrize("first", [{"notes.png": picture()}, PHOTOS])
def test_a_late_run_finds_images_that_came_later_or_twice(upload_shop, colours, tmp_path, first):
    files = [write(tmp_path, PRODUCTS, "shop.csv"), write(tmp_path, zipped(first), "first.zip")]
    campaign = upload_shop(write_pool(tmp_path, "A") | {"documents": files})
    import_now(campaign, {"documents": [write(tmp_path, zipped(PHOTOS), "photos.zip")]})

    import_now(campaign, {"runs": [write(tmp_path, "1 Q0 C 1 1 late\n", "late.txt")]})

    assert colours(campaign, "C") == ["blue"]


def test_a_withdrawal_downloads_nothing_and_its_restore_returns_the_image(
    open_shop, colours, tmp_path
):
    with serving({"b.png": picture("blue")}) as (address, asked):
        table = write(tmp_path, f"sku,name,photo\nA,Bench,\nB,Stool,{address}/b.png", "shop.csv")
        campaign = open_shop(write_pool(tmp_path, "A") | {"documents": [table]})
        late = {"runs": [write(tmp_path, "1 Q0 B 1 1 late\n", "late.txt")], "documents": [table]}
        files = import_now(campaign, late).uploads.filter(role="documents")

        withdraw_files(campaign, files, "olga")
        tidy_now(campaign)

    assert "Stool" in render(campaign, "B")
    assert asked == ["/b.png"]
    restore_files(campaign, files, "olga")
    assert colours(campaign, "B") == ["blue"]
