import pytest
from django.urls import reverse

from judging.accounts.members import admit, invite
from judging.desk.rendering import render_document
from judging.documents.forms import LayoutForm
from judging.jobs.background import run_due_jobs
from judging.log.graded import plain_qrels, read_graded
from tests.support.visitors import signed_in

GRADES = {"1": {"A": 3, "B": 2, "C": 1, "D": 0, "E": 0}}


@pytest.fixture
def choose(shop):
    organiser = signed_in(invite(shop, "olga", "organiser"))

    def submit(page="document-layout", **roles):
        known = LayoutForm(shop).known
        data = {name: roles.get(field.name, field.role) for name, field in known.items()}
        response = organiser.post(reverse(page, args=[shop.pk]), data, follow=True)
        run_due_jobs(queue="imports")
        run_due_jobs(queue="picks")
        return response.text

    return submit


def render(campaign, key="A"):
    return render_document(campaign.documents.get(key=key))


def list_groups(campaign):
    pool = campaign.topics.get().pool
    return "".join(pool.documents[first] for first in pool.duplicates)


def test_a_product_is_a_card_without_its_hidden_fields(shop, colours):
    html = render(shop)

    assert '<dt>Brand</dt><dd dir="auto">Alder &amp; Co</dd>' in html
    assert "<b>low</b>" in html
    assert colours(shop, "A") == ["red"]
    assert not any(hidden in html.lower() for hidden in ("9.51", "bm25", "gpt", ".png"))


def test_duplicates_have_the_same_fields_shown_and_the_same_image(shop):
    assert list_groups(shop) == "AACDE"


def test_another_title_and_image_can_be_chosen_and_the_choice_undone(shop, choose, colours):
    before = render(shop)

    assert "Changed 4 fields" in choose(name="shown", brand="title", photo="hidden", back="media")
    assert render(shop).startswith('<h2 dir="ltr">Alder &amp; Co</h2>')
    assert "Oak bench</dd>" in render(shop)
    assert colours(shop, "A") == ["blue"]

    choose(name="title", brand="shown", photo="media", back="hidden")
    assert render(shop) == before


def test_a_preview_changes_nothing(shop, choose):
    assert "9.51" in choose("preview-layout", bm25="shown")
    assert "9.51" not in render(shop)


def test_hiding_everything_is_refused(shop, choose):
    everything = shop.document_fields.values_list("name", flat=True)

    assert "would see nothing" in choose(**dict.fromkeys(everything, "hidden"))
    assert "Oak bench" in render(shop)


def test_duplicates_follow_the_fields_shown(shop, choose):
    choose(gpt="shown")
    assert list_groups(shop) == "ABCDE"

    choose(gpt="hidden", colour_code="hidden", photo="hidden")
    assert list_groups(shop) == "AAADD"


def test_a_change_moves_no_grade_that_was_given(shop, choose, judge):
    ann = admit(shop, "ann")
    judge(ann, 1, GRADES)

    choose(gpt="shown")
    choose(gpt="hidden", colour_code="hidden", photo="hidden")

    assert plain_qrels(read_graded(shop)).grades == {"1": {"A": 3, "B": 3}}
    assert judge(ann, None, GRADES) == 2
    assert plain_qrels(read_graded(shop)).grades == {"1": GRADES["1"] | {"B": 3}}
