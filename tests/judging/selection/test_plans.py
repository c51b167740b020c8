import numpy as np
import pytest

from judging.jobs.background import run_due_jobs
from judging.log.topic_states import load_topic_states
from judging.models import Judgment, StoredPlan, TopicPool
from judging.selection.plans import SPARE_TOPICS, plan_topic, prepare_topics
from qrelay.data.qrels import SelectionMethod
from qrelay.estimators import ESTIMATORS
from qrelay.strategies import STRATEGIES
from tests.support.oracle import true_map
from tests.support.sampling import list_prels
from tests.support.track import write_track


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_topic_gets_its_target_and_no_document_twice(
    make_campaign, add_member, judge, strategy
):
    campaign = make_campaign(strategy=strategy, targets=[5])

    judge(add_member(campaign))

    pairs = list(Judgment.objects.values_list("topic", "document"))
    assert len(pairs) == len(set(pairs)) == 6 * 5
    assert campaign.count_topics() == {"selected": 6, "finished": 6}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_fully_judged_pools_give_pytrec_evals_map(
    make_campaign, add_member, judge, tmp_path, strategy
):
    track = write_track(tmp_path, topics=2, documents=12, depth=9)
    campaign = make_campaign(track=track, strategy=strategy, targets=[50], min_grade=2)

    judge(add_member(campaign), grades=track.grades)

    topics = [state for _, state in load_topic_states(campaign, campaign.topics.all())]
    qrels = {t.topic: {key: track.grades[t.topic][key] for key in t.pool.documents} for t in topics}
    for name in STRATEGIES[strategy].estimators:
        estimate = ESTIMATORS[name].estimate(topics)
        assert np.allclose(estimate.value, [true_map(qrels, run, 2) for run in track.runs])


def test_sample_and_queue_are_rebuilt_from_the_seed(make_campaign):
    campaign = make_campaign(strategy="statap")
    stored = TopicPool.objects.order_by("pk").values_list("sample", "topic__stored_plan__plan")
    before = list(stored.all())

    StoredPlan.objects.all().delete()
    TopicPool.objects.update(sample=None)
    prepare_topics.request(campaign.pk)
    run_due_jobs(queue="picks")

    assert list(stored.all()) == before
    assert all(sample and plan for sample, plan in before)


def test_changing_mtc_changes_no_stored_prels(make_campaign, add_member, judge, monkeypatch):
    campaign = make_campaign(strategy="million-query", targets=[10])
    judge(add_member(campaign), 35)
    run_due_jobs(queue="picks")

    def export_prels():
        states = load_topic_states(campaign, campaign.topics.order_by("pk"))
        return [prel for _, state in states for prel in list_prels(state)]

    def pick_from_the_bottom(topic, count):
        return np.flatnonzero(topic.unjudged)[::-1][:count].tolist()

    before = export_prels()
    monkeypatch.setattr("qrelay.strategies.million_query.order_by_weight", pick_from_the_bottom)
    plan_topic.request_each(campaign.topics.values_list("pk", flat=True))
    run_due_jobs(queue="picks")

    assert export_prels() == before
    assert {prel.method for prel in before} == set(SelectionMethod)


def test_large_campaign_plans_only_the_topics_that_open_next(make_campaign, tmp_path):
    campaign = make_campaign(track=write_track(tmp_path, topics=SPARE_TOPICS + 5, documents=10))

    planned = campaign.topics.filter(stored_plan__isnull=False).values_list("position", flat=True)
    assert sorted(planned) == list(range(SPARE_TOPICS))


def test_finished_topic_reopens_when_its_assessor_is_excluded(campaign, add_member, judge):
    assessor = add_member(campaign)
    judge(assessor, 8)
    topic = campaign.topics.exclude(finished_at=None).get()

    campaign.members.update(is_excluded=True)
    plan_topic.request(topic.pk)
    run_due_jobs(queue="picks")

    topic.refresh_from_db()
    assert topic.finished_at is None
