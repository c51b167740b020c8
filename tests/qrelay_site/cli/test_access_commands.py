import pytest
from click.testing import CliRunner

from judging.models import Campaign
from qrelay_site.cli import main
from tests.support.visitors import can_open, signed_in, with_token


@pytest.fixture
def north(db):
    return Campaign.objects.create(name="north", targets=[8], status="open")


def run(*arguments):
    return CliRunner().invoke(main, arguments)


def last_line(*arguments):
    return run(*arguments).output.splitlines()[-1]


def test_inviting_again_gives_the_same_member_another_link(north):
    first = signed_in(last_line("invite", "north", "Ann"))
    assert not can_open(first, "people", north)

    second = signed_in(last_line("invite", "north", "ann", "--organiser"))

    assert can_open(second, "people", north)
    assert north.members.get().name == "Ann"
    assert north.audit_entries.last().what == "Invited Ann as organiser"


def test_assessors_token_acts_as_the_assessor(north):
    run("invite", "north", "olga", "--organiser")
    run("invite", "north", "ann")
    address = f"/api/campaigns/{north.pk}/estimates"

    assert with_token(last_line("token", "north", "ann")).get(address).status_code == 403
    assert with_token(last_line("token", "north")).get(address).status_code == 200


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["invite", "south", "ann"], "No campaign is named 'south'. This site has: north."),
        (["invite", "north", " "], "A name has 1 to 150 characters"),
        (["token", "north", "bob"], "north has no member bob"),
        (["token", "north", "ann", "--machine-judge"], "ann is an assessor"),
        (["token"], "Give either"),
        (["owner", "nobody", "--revoke"], "No owner is named"),
    ],
)
def test_mistakes_are_named(north, arguments, cause):
    run("invite", "north", "ann")

    done = run(*arguments)

    assert done.exit_code != 0
    assert cause in done.output
