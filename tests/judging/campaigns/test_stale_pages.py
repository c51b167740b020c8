import pytest
from django.urls import reverse

from judging.accounts.members import admit, invite
from judging.models import Campaign
from tests.support.forms import find_form
from tests.support.visitors import signed_in


@pytest.fixture
def north(db):
    return Campaign.objects.create(name="north", targets=[8], status="open", guidelines="a\r\nb")


@pytest.fixture
def open_twice(north):
    """Two organisers' copies of a form, opened at the same time."""

    def open_forms(page="settings", button="Save"):
        browsers = [signed_in(invite(north, name, "organiser")) for name in ("olga", "omar")]
        return [find_form(each.get(reverse(page, args=[north.pk])), button) for each in browsers]

    return open_forms


def test_stale_settings_change_only_what_was_edited(north, open_twice):
    olga, omar = open_twice()
    olga.submit({"is_paused": "on", "budget": 500, "stop_confidence": 90, "guidelines": "c"})

    omar.submit({"currency": "EUR"})

    north.refresh_from_db()
    assert (north.status, north.budget, north.stop_confidence) == ("paused", 500, 0.9)
    assert (north.guidelines, north.currency) == ("c", "EUR")
    assert north.audit_entries.last().what == "Changed settings. Currency: EUR"


def test_stale_settings_neither_pause_again_nor_bring_back_a_budget(north, open_twice):
    Campaign.objects.update(status="paused", budget=500)
    olga, omar = open_twice()
    olga.submit({"is_paused": None, "budget": ""})

    page = omar.submit()

    north.refresh_from_db()
    assert (north.status, north.budget) == ("open", None)
    assert "You changed no setting" in page.text


@pytest.mark.parametrize(
    ("theirs", "warning"),
    [({"budget": 500}, "“500”"), ({"budget_unit": "hours"}, "“hours”")],
)
def test_conflicting_edit_is_saved_only_once_it_has_been_seen(north, open_twice, theirs, warning):
    olga, omar = open_twice()
    olga.submit(theirs | {"is_paused": "on"})

    refusal = omar.submit({"budget": 900})
    assert f"Somebody changed this to {warning}" in refusal.text
    assert Campaign.objects.get().budget != 900
    find_form(refusal, "Save").submit()

    north.refresh_from_db()
    assert (north.budget, north.budget_unit, north.status) == (900, "judgments", "paused")


def test_the_same_edit_by_two_is_no_conflict(open_twice):
    olga, omar = open_twice()
    olga.submit({"budget": 500})

    assert "Somebody changed" not in omar.submit({"budget": 500}).text


def test_merged_settings_are_validated_together(north, open_twice):
    Campaign.objects.update(hourly_rate=20)
    olga, omar = open_twice()
    olga.submit({"budget": 500, "budget_unit": "money"})

    assert "needs an hourly rate" in omar.submit({"hourly_rate": 0}).text


def test_stale_rates_erase_no_other_rate(north, open_twice):
    ann, bob = admit(north, "ann"), admit(north, "bob")
    olga, omar = open_twice("cost", "Save the rates")
    newcomer = admit(north, "cy")
    olga.submit({f"rate-{ann.pk}": 30})
    north.members.filter(pk=newcomer.pk).update(hourly_rate=50)

    page = omar.submit({f"rate-{bob.pk}": 40})

    rates = north.members.exclude(hourly_rate=None).values_list("name", "hourly_rate")
    assert dict(rates) == {"ann": 30, "bob": 40, "cy": 50}
    assert "Saved 1 rate." in page.text
