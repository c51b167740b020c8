from django.urls import reverse

SETTINGS = {
    "name": "trial",
    "second_opinion_share": 20,
    "budget": 50,
    "budget_unit": "money",
    "hourly_rate": 25,
    "currency": "EUR",
    "stop_confidence": 90,
}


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
