"""A kind that is defined here, and named nowhere else, works from import to scores."""

import pytest

import qrelay
from evaluation.scores.campaign_data import CampaignData
from judging.imports.immediate import import_now
from judging.kinds import KINDS
from judging.kinds.base import CampaignKind
from judging.log.graded import plain_qrels
from judging.models import Campaign
from qrelay.errors import InputError


class KnownItem(CampaignKind):
    name = "known-item"
    label = "Known item"
    measures = ("RR@{cutoff}",)
    has_ad_hoc_measures = False

    def check_run_name(self, name):
        if not name.startswith("r"):
            raise InputError("A known-item run starts with r.")


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(KINDS, KnownItem.name, KnownItem())


def test_it_is_judged_and_scored_by_its_own_measure(make_campaign, add_member, judge, track):
    campaign = make_campaign(kind="known-item", strategy="")
    judge(add_member(campaign))

    data = CampaignData(campaign)
    estimated, table = data.estimates.tables

    means = qrelay.evaluate(plain_qrels(data.graded), track.runs, "RR@10").means
    assert estimated.method == ("RR@10", "model")
    assert campaign.strategy == "depth"
    assert table.estimate.value == pytest.approx([means[f"r{n}"]["RR@10"] for n in range(4)])


def test_its_own_check_refuses_an_import(db, track, tmp_path):
    run = tmp_path / "other.txt"
    run.write_text("1 Q0 D1-1 1 1.0 other\n")
    campaign = Campaign.objects.create(name="trial", kind="known-item", targets=[8])

    batch = import_now(campaign, track.files | {"runs": [run]})

    assert (batch.status, batch.error) == ("failed", "A known-item run starts with r.")
