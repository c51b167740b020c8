"""Django test clients that get in as people do."""

from django.test import Client
from django.urls import reverse


def use_link(client, link):
    return client.post(reverse("join"), {"link": link})


def signed_in(link):
    client = Client()
    assert use_link(client, link).status_code == 302
    return client


def with_token(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def can_open(client, page, campaign):
    return client.get(reverse(page, args=[campaign.pk])).status_code == 200
