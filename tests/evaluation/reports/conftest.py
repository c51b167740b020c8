import csv
import io

import pytest
from django.urls import reverse

from evaluation.exports import EXPORTS
from evaluation.record import Record
from evaluation.snapshots import COST, QUALITY


class Organiser:
    """Signed in, and looking at reports that the worker has caught up with."""

    def __init__(self, client, member):
        self.client, self.member, self.campaign = client, member, member.campaign
        client.force_login(member.user)

    def get(self, page, *arguments, **query):
        for section in (COST, QUALITY):
            section.take_snapshot(self.campaign.pk)
        return self.client.get(self.address(page, *arguments), query, follow=True)

    def post(self, page, *arguments, **fields):
        return self.client.post(self.address(page, *arguments), fields, follow=True)

    def address(self, page, *arguments):
        return reverse(page, args=[self.campaign.pk, *arguments])

    def table(self, page, name):
        """A downloaded table's rows, by their first cell."""
        rows = csv.DictReader(io.StringIO(self.get(page, download=name).text))
        return {row[rows.fieldnames[0]]: row for row in rows}


@pytest.fixture
def organise(client, add_member):
    return lambda campaign: Organiser(client, add_member(campaign, "Olga", role="organiser"))


@pytest.fixture
def export():
    return lambda campaign, name: "".join(EXPORTS[name].write(Record(campaign)))
