import pytest
from django.urls import reverse

from judging.accounts.members import admit, invite, remove
from judging.models import Member
from tests.support.visitors import signed_in


@pytest.mark.parametrize("role", [Member.Role.ASSESSOR, Member.Role.ORGANISER])
def test_a_removed_person_is_told_so_and_not_to_sign_in_again(campaign, role):
    ann = admit(campaign, "ann", role)
    browser = signed_in(invite(campaign, "ann"))
    assert "You were removed" not in browser.get(reverse("sign-in")).text

    remove(admit(campaign, "olive", Member.Role.ORGANISER), ann)

    for address in (reverse("home"), reverse("dashboard", args=[campaign.pk])):
        page = browser.get(address, follow=True).text
        assert "You were removed" in page
        assert "Open the link that your organiser sent" not in page
