from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite
from judging.deletion.lifecycle import purge_campaign
from judging.documents.images import link_image
from judging.models import DocumentField, Image
from tests.support.media import pdf, read_colour, write_shop
from tests.support.visitors import signed_in, with_token


def address(campaign, key, attachment=0):
    document = campaign.documents.get(key=key)
    return link_image(document, document.media[attachment].pages[0].image)


def test_an_assessor_gets_only_the_images_shown_in_their_own_documents(shop, judge):
    ann, bob = (signed_in(invite(shop, name)) for name in ("ann", "bob"))
    judge(admit(shop, "ann"), 1, {"1": {"A": 1}})

    shown = ann.get(address(shop, "A"))

    assert (shown["Content-Type"], read_colour(shown.content)) == ("image/webp", "red")
    assert "private" in shown["Cache-Control"]
    assert ann.get(address(shop, "A", attachment=1)).status_code == 404
    assert bob.get(address(shop, "A")).status_code == 404


def test_an_adjudicator_sees_the_image(shop, judge):
    judge(admit(shop, "ann"), 1, {"1": {"A": 1}})
    organiser = signed_in(invite(shop, "olga", "organiser"))

    page = organiser.get(
        reverse("adjudicate", args=[shop.pk, shop.topics.get().pk]) + "?document=A"
    )

    assert address(shop, "A") in page.text
    assert organiser.get(address(shop, "A")).status_code == 200


def test_a_machine_judge_gets_what_an_assessor_sees(open_shop, tmp_path):
    table = "sku,name,brand,score,pdf\nA,Bench,Alder,9.5,a.pdf\n"
    campaign = open_shop(write_shop(tmp_path, table, {"a.pdf": pdf("Oil it yearly")}))
    invite(campaign, "olga", "organiser")
    script = with_token(issue_token(admit(campaign, "olga"), "model", True))

    [document] = script.get(f"/api/campaigns/{campaign.pk}/unlabelled?topic=1").json()

    assert document["text"] == "Bench\nBrand: Alder\nOil it yearly"
    assert [script.get(path)["Content-Type"] for path in document["images"]] == ["image/webp"]


def test_a_purge_leaves_nothing(shop):
    assert shop.images.count() == 2
    shop.deleted_at = timezone.now() - timedelta(days=40)
    shop.save()

    purge_campaign.work(shop.pk)

    assert Image.objects.count() == DocumentField.objects.count() == 0
