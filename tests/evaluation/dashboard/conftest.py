import csv
import io

import pytest

from evaluation.models import Snapshot
from evaluation.snapshots import request_stale_snapshots
from judging.jobs.background import run_due_jobs


@pytest.fixture
def refresh():
    """Do what the sweeper and the worker would, without the rest between snapshots."""

    def run():
        Snapshot.objects.update(next_at=None)
        request_stale_snapshots()
        run_due_jobs()

    return run


class Visitor:
    def __init__(self, client, campaign):
        self.client = client
        self.root = f"/campaigns/{campaign.pk}/"

    def get(self, path="", **query):
        return self.client.get(self.root + path, query)

    def read(self, path="", **query):
        response = self.get(path, **query)
        assert response.status_code == 200
        return " ".join(response.text.split())

    def rows(self, path, table, **query):
        text = self.get(path, download=table, **query).content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text)))

    def post(self, path, **fields):
        return self.client.post(self.root + path, fields, follow=True).text


@pytest.fixture
def visit(client, add_member, refresh):
    """An organiser, signed in, once the snapshots are current."""

    def sign_in(campaign):
        refresh()
        client.force_login(add_member(campaign, "organiser", role="organiser").user)
        return Visitor(client, campaign)

    return sign_in
