from datetime import timedelta

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from judging.accounts.members import admit, invite
from judging.deletion.lifecycle import GRACE_PERIOD, purge_campaign, request_purges
from judging.jobs.background import run_due_jobs
from judging.models import Campaign
from tests.support.visitors import can_open, signed_in, use_link


@pytest.fixture
def link(campaign):
    return invite(campaign, "olga", role="organiser")


def delete(link, campaign, name="trial"):
    address = reverse("delete-campaign", args=[campaign.pk])
    return signed_in(link).post(address, {"name": name}, follow=True)


def undelete(link, campaign):
    return signed_in(link).post(reverse("undelete-campaign", args=[campaign.pk]))


def let_time_pass(campaign, time):
    Campaign.objects.filter(pk=campaign.pk).update(deleted_at=timezone.now() - time)
    request_purges()
    run_due_jobs()


def count_rows():
    models = [
        *apps.get_app_config("judging").get_models(),
        *apps.get_app_config("evaluation").get_models(),
    ]
    return {model.__name__: model.objects.count() for model in models if model.__name__ != "Job"}


def test_deleting_takes_the_campaigns_name(campaign, link):
    assert "Nothing was deleted" in delete(link, campaign, "yes").text
    assert Campaign.objects.live().count() == 1


def test_deleted_campaign_is_closed_to_all_and_comes_back_whole(client, campaign, link, judge):
    invitation = invite(campaign, "ann")
    assessor = signed_in(invitation)
    judge(admit(campaign, "ann"), 3)

    assert "Restore" in delete(link, campaign).text
    assert not can_open(assessor, "account", campaign)
    assert not can_open(signed_in(link), "people", campaign)
    assert use_link(client, invitation).status_code == 401
    assert assessor.post(reverse("undelete-campaign", args=[campaign.pk])).status_code == 404

    let_time_pass(campaign, GRACE_PERIOD - timedelta(hours=1))
    undelete(link, campaign)

    assert can_open(assessor, "account", campaign)
    assert admit(campaign, "ann").judgments.count() == 3


def test_campaign_comes_back_under_another_name_if_its_own_was_taken(campaign, link):
    delete(link, campaign)
    Campaign.objects.create(name="trial", targets=[8])

    undelete(link, campaign)

    assert Campaign.objects.live().get(pk=campaign.pk).name.startswith("trial (restored")


def test_undo_is_refused_once_the_time_is_up(campaign, link):
    let_time_pass(campaign, GRACE_PERIOD + timedelta(minutes=1))

    assert undelete(link, campaign).status_code == 404


def test_purge_erases_all_of_the_campaign_and_nothing_else(make_campaign, judge):
    kept = make_campaign("kept")
    judge(admit(kept, "ann"), 3)
    run_due_jobs()
    before = count_rows()
    doomed = make_campaign("doomed")
    invite(doomed, "ann")
    judge(admit(doomed, "ann"), 10)

    purge_campaign.request(kept.pk)
    let_time_pass(doomed, GRACE_PERIOD + timedelta(days=1))

    assert count_rows() == before
