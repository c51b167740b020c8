import csv
import io

import pytest
from django.urls import reverse

from evaluation.cost.report import COST
from evaluation.exports.formats import EXPORTS
from evaluation.models import Snapshot
from evaluation.quality.report import QUALITY
from evaluation.scores.campaign_data import CampaignData
from evaluation.tasks import request_stale_snapshots
from judging.jobs.background import run_due_jobs
from tests.support.answers import answer_next


@pytest.fixture
def refresh():
    """Do what the sweeper and the worker would, without the pause between snapshots."""

    def run():
        Snapshot.objects.update(next_at=None)
        request_stale_snapshots()
        run_due_jobs()

    return run


class DashboardReader:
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
        return DashboardReader(client, campaign)

    return sign_in


class Organiser:
    """Signed in, and looking at reports that the worker has caught up with."""

    def __init__(self, client, member):
        self.client, self.member, self.campaign = client, member, member.campaign
        client.force_login(member.user)

    def get(self, page, *arguments, **query):
        for report in (COST, QUALITY):
            report.take_snapshot(self.campaign.pk)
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
    return lambda campaign, name: "".join(EXPORTS[name].write(CampaignData(campaign)))


@pytest.fixture
def double_judged(make_campaign, add_member):
    """One topic, on whose four documents the opinions are 0-0, 0-2, 1-2 and 3-3."""
    campaign = make_campaign(targets=[4], second_opinion_share=1)
    for name, grades in [("Ana", [0, 0, 1, 3]), ("Ben", [0, 2, 2, 3])]:
        assessor = add_member(campaign, name)
        for grade in grades:
            answer_next(assessor, grade=grade, note=f"<i>{name}</i> saw {grade}", passage="about")
    return campaign
