import numpy as np
import pytest
from django.db.models import Sum

from evaluation.scores.campaign_data import CampaignData
from judging.jobs.background import run_due_jobs
from judging.selection.top_ups import distribute_top_up, top_up
from qrelay.errors import InputError
from qrelay.estimators.prels import build_prels
from qrelay.sampling.allocation import allocate_in_proportion


def request(campaign, count):
    granted = top_up(campaign, count)
    distribute_top_up.run_if_due(campaign.pk)
    run_due_jobs(queue="picks")
    return granted


def count_prels(campaign):
    return sum(map(len, build_prels(CampaignData(campaign).states).grades.values()))


def measure_width(campaign):
    estimate = CampaignData(campaign).estimates.tables[0].estimate
    return np.mean(estimate.high - estimate.low)


@pytest.mark.parametrize(
    ("fields", "prels"),
    [
        ({"strategy": "statap"}, 78),
        ({"strategy": "million-query"}, 78),
        ({"strategy": "statap", "measure": "P@10"}, 30),
    ],
)
def test_a_top_up_narrows_the_headline(make_campaign, add_member, judge, fields, prels):
    campaign = make_campaign(targets=[5], **fields)
    assessor = add_member(campaign)
    judge(assessor)
    before = measure_width(campaign)

    request(campaign, 48)

    assert judge(assessor) == 48
    assert measure_width(campaign) < 0.8 * before
    assert count_prels(campaign) == prels
    assert not campaign.topics.filter(finished_at=None).exists()


@pytest.mark.parametrize("strategy", ["statap", "depth"])
def test_top_ups_end_where_the_pools_do(make_campaign, add_member, judge, strategy):
    campaign = make_campaign(strategy=strategy)
    assessor = add_member(campaign)
    judge(assessor, 8)
    topic = campaign.topics.exclude(finished_at=None).get()
    left = len(topic.pool.documents) - 8

    assert request(campaign, 3) == 3
    assert top_up(campaign, 2) == 2
    assert request(campaign, 1000) == left - 5
    with pytest.raises(InputError, match="no document left"):
        top_up(campaign, 1)

    assert campaign.topics.aggregate(extra=Sum("top_up"))["extra"] == left
    assert judge(assessor, left) == left
    with pytest.raises(InputError, match="no document left"):
        top_up(campaign, 1)


def test_samples_grow_in_proportion_to_their_targets_within_their_room():
    assert allocate_in_proportion(12, [8, 16], [8, 16], [99, 99]) == [4, 8]
    assert allocate_in_proportion(12, [8, 8], [16, 8], [99, 99]) == [2, 10]
    assert allocate_in_proportion(12, [8, 16, 8], [8, 16, 8], [99, 1, 0]) == [11, 1, 0]
