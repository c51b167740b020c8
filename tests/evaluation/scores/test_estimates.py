import numpy as np
import pytest
import pytrec_eval

from evaluation.scores.estimates import estimate_campaign
from evaluation.scores.tables import ScoringMethod
from judging.imports.immediate import import_now
from judging.log.current import JudgmentRole
from judging.log.topic_states import load_topic_states
from judging.models import Judgment
from judging.selection.plans import plan_topic
from qrelay.formats import read_run
from tests.support.track import write_run, write_track


def table_of(estimates, measure):
    return next(table for table in estimates.tables if table.method.measure == measure)


@pytest.mark.parametrize("strategy", ["million-query", "depth"])
def test_fully_judged_pools_give_trec_evals_scores(
    strategy, make_campaign, add_member, judge, tmp_path
):
    track = write_track(tmp_path, topics=3, runs=3, documents=12, depth=12)
    campaign = make_campaign(track=track, strategy=strategy, targets=[12], cutoff=5)
    judge(add_member(campaign), grades=track.grades)
    names = {"MAP": "map", "P@5": "P_5", "nDCG@5": "ndcg_cut_5"}
    evaluator = pytrec_eval.RelevanceEvaluator(track.grades, set(names.values()))
    truth = [
        evaluator.evaluate({t: dict(zip(*run.ranking(t), strict=True)) for t in run.topics})
        for run in map(read_run, track.runs)
    ]

    tables = estimate_campaign(campaign).tables

    assert len(tables) == 6
    for table in tables:
        name = names[table.method.measure]
        means = [np.mean([topic[name] for topic in run.values()]) for run in truth]
        assert table.estimate.value == pytest.approx(means), table.method


def test_a_topic_counts_from_its_first_grade(campaign, add_member, judge):
    assert estimate_campaign(campaign).tables == []

    judge(add_member(campaign), 9)

    estimates = estimate_campaign(campaign)
    assert sorted(int(state.judged.sum()) for state in estimates.states) == [1, 8]
    assert estimates.tables[0].estimate.by_topic.shape == (2, 4)


def test_excluded_judgments_are_not_scored(campaign, add_member, judge):
    judge(add_member(campaign), 3)
    campaign.members.update(is_excluded=True)

    assert estimate_campaign(campaign).topics == []


def test_a_barely_started_topic_gets_only_part_of_its_targets_weight(
    make_campaign, add_member, judge
):
    campaign = make_campaign(targets=[4, 16])
    for topic, target in zip(campaign.topics.order_by("position"), [4, 4, 16], strict=False):
        campaign.topics.filter(pk=topic.pk).update(target=target)
    assessor = add_member(campaign)

    def weights_by_depth():
        estimates = estimate_campaign(campaign)
        depths = [state.judged.sum() for state in estimates.states]
        return table_of(estimates, "Weighted MAP").weights[np.argsort(depths)]

    replan(campaign)
    judge(assessor, 9)
    assert weights_by_depth() == pytest.approx([1 / 9, 4 / 9, 4 / 9])
    judge(assessor, 7)
    assert weights_by_depth() == pytest.approx([1 / 3, 1 / 3, 1 / 3])
    judge(assessor, 8)
    assert weights_by_depth() == pytest.approx([1 / 4, 1 / 4, 1 / 2])


def replan(campaign):
    for topic in campaign.topics.all():
        plan_topic.work(topic.pk)


def test_a_late_run_puts_the_model_first(make_campaign, add_member, judge, track, tmp_path):
    campaign = make_campaign(strategy="million-query")
    judge(add_member(campaign), 10)
    assert estimate_campaign(campaign).tables[0].method == ScoringMethod("MAP", "statap")

    rng = np.random.default_rng(1)
    late = write_run(tmp_path / "late", "late", track.grades, noise=1, depth=25, rng=rng)
    import_now(campaign, {"runs": [late]})

    headline = estimate_campaign(campaign).tables[0]
    assert headline.method == ScoringMethod("MAP", "model")
    assert len(headline.estimate.value) == 5


def test_second_opinions_can_be_trusted_instead(campaign, add_member, judge):
    judge(add_member(campaign), 8)
    second = add_member(campaign, "second")
    for first in Judgment.objects.all():
        second.judgments.create(
            topic=first.topic, document=first.document, role=JudgmentRole.SECOND, grade=0
        )

    assert estimate_campaign(campaign).states[0].relevant.any()
    trusting_second = load_topic_states(campaign, campaign.topics.all(), JudgmentRole.SECOND)
    assert not any(states.relevant.any() for _, states in trusting_second)


@pytest.mark.parametrize(("role", "counted"), [("gold", 0), ("qrels", 1)])
def test_gold_alone_begins_no_topic_but_imported_grades_do(role, counted, make_campaign, tmp_path):
    (tmp_path / "state").write_text("1 0 D1-0 2\n")

    campaign = make_campaign(files={role: [tmp_path / "state"]})

    assert len(estimate_campaign(campaign).topics) == counted
