import numpy as np
import pytest
from django.db.models import Sum

from evaluation.scores.campaign_data import CampaignData
from judging.jobs.background import run_due_jobs
from judging.selection.top_ups import distribute_top_up, top_up
from judging.selection.topic_subsets import select_topics
from qrelay.errors import InputError
from qrelay.estimators.prels import build_prels
from qrelay.sampling.allocation import allocate_in_proportion
from tests.support.answers import answer_again, answer_next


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
        ({"strategy": "statap"}, 39),
        # With so few draws per topic, the default seed understates the first width.
        ({"strategy": "million-query", "seed": 0}, 39),
        ({"strategy": "statap", "measure": "P@10"}, 15),
    ],
)
def test_a_top_up_narrows_the_headline(make_campaign, add_member, judge, fields, prels):
    campaign = make_campaign(targets=[5], **fields)
    assessor = add_member(campaign)
    select_topics(campaign, "random", 3)
    judge(assessor)
    before = measure_width(campaign)

    request(campaign, 24)

    assert judge(assessor) == 24
    assert measure_width(campaign) < before
    assert count_prels(campaign) == prels
    assert campaign.topics.exclude(finished_at=None).count() == 3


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


def test_a_top_up_whose_topic_is_reopened_meanwhile_is_dropped_on_record(campaign, add_member):
    *_, last = [answer_next(assessor, grade=0) for assessor in [add_member(campaign)] * 8]
    top_up(campaign, 5)
    answer_again(last, answer="undo")

    distribute_top_up.run_if_due(campaign.pk)

    campaign.refresh_from_db()
    assert campaign.top_up_owed == 0
    assert campaign.audit_entries.filter(what__startswith="Dropped 5 judgments").exists()


def test_samples_grow_in_proportion_to_their_targets_within_their_room():
    assert allocate_in_proportion(12, [8, 16], [8, 16], [99, 99]) == [4, 8]
    assert allocate_in_proportion(12, [8, 8], [16, 8], [99, 99]) == [2, 10]
    assert allocate_in_proportion(12, [8, 16, 8], [8, 16, 8], [99, 1, 0]) == [11, 1, 0]
