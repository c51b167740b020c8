import pytest

from judging.campaigns.creation import create_campaign
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.kinds.measures import find_ad_hoc_measure, name_measure
from judging.log.topic_states import load_topic_states
from judging.selection.top_ups import top_up
from qrelay.errors import InputError

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("design", "measure", "aim", "cutoff", "min_grade"),
    [
        ({}, "AP", "AP", 10, 1),
        ({"measure": "map"}, "AP", "AP", 10, 1),
        ({"measure": "ndcg_cut.20", "min_grade": 2}, "nDCG@20", "nDCG@20", 20, 2),
        ({"measure": "AP(rel=2)"}, "AP", "AP", 10, 2),
        ({"measure": "P(rel=2)@5", "min_grade": 2}, "P@5", "P@5", 5, 2),
        ({"measure": "MRR"}, "RR", "RR", 10, 1),
        ({"measure": "RBP", "min_grade": 2}, "RBP(rel=2)", "RBP(rel=2)", 10, 2),
        ({"measure": "RBP(rel=1)"}, "RBP(rel=1)", "RBP(rel=1)", 10, 1),
        ({"kind": "diversity"}, "alpha_nDCG@10", "AP", 10, 1),
        ({"kind": "diversity", "measure": "ERR-IA@20"}, "ERR_IA@20", "nDCG@20", 20, 1),
        ({"kind": "diversity", "measure": "NRBP"}, "NRBP", "AP", 10, 1),
        ({"kind": "session", "measure": "P@5"}, "P@5", "P@5", 5, 1),
    ],
)
def test_the_measure_sets_the_design(design, measure, aim, cutoff, min_grade):
    campaign = create_campaign("trial", **design)

    campaign.refresh_from_db()
    assert (name_measure(campaign), find_ad_hoc_measure(campaign)) == (measure, aim)
    assert (campaign.cutoff, campaign.min_grade) == (cutoff, min_grade)


@pytest.mark.parametrize(
    ("design", "problem"),
    [
        ({"measure": "F1"}, r"Ad hoc campaigns cannot be led by 'F1'. Choose from AP\[@k\], P@k"),
        ({"measure": "ndgc@10"}, r"Did you mean nDCG@10\? Choose from"),
        ({"measure": "nDCG10"}, r"Did you mean nDCG@10\?"),
        ({"measure": "P5"}, r"Did you mean P@5\?"),
        ({"measure": "Bpref"}, "cannot be led by 'Bpref'"),
        ({"measure": "nsDCG@10"}, "cannot be led by 'nsDCG@10'"),
        ({"measure": "AP", "kind": "session"}, "Choose from nsDCG@k"),
        ({"measure": "P"}, "needs a cutoff"),
        ({"measure": "P@2000"}, "down to rank 1,000"),
        ({"measure": "AP(rel=4)"}, "the highest grade is 3"),
        ({"measure": "AP(rel=3)", "min_grade": 2}, "Set only one of the two"),
    ],
)
def test_a_measure_that_cannot_lead_is_refused(design, problem):
    with pytest.raises(InputError, match=f"Measure: .*{problem}"):
        create_campaign("trial", **design)


def test_the_measure_must_suit_a_kind_that_the_topics_reveal(track, tmp_path):
    (topics := tmp_path / "sessions.txt").write_text("1:mills:tide mills\n")

    batch = import_now(create_campaign("trial", measure="AP"), track.files | {"topics": [topics]})

    assert "Session campaigns cannot be led by 'AP'" in batch.error


@pytest.mark.parametrize("strategy", ["adaptive", "depth"])
def test_picks_and_top_ups_are_aimed_at_the_measure(strategy, make_campaign, add_member, judge):
    def count_top_picks(measure):
        campaign = make_campaign(measure, strategy=strategy, measure=measure, targets=[1])
        judge(assessor := add_member(campaign))
        top_up(campaign, 12)
        run_due_jobs()
        judge(assessor)
        states = [state for _, state in load_topic_states(campaign, campaign.topics.all())]
        assert sum(len(state.asked) for state in states) == 18
        return sum((state.pool.ranks[:, state.judged] == 1).any(axis=0).sum() for state in states)

    assert count_top_picks("P@1") > count_top_picks("R@20")
