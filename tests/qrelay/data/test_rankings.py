import pytest

from qrelay.data.rankings import TopicRankings, gather_rankings
from qrelay.data.runs import Run
from qrelay.errors import InputError

FIRST = Run.from_scores("first", {"1": {"c": 3.5, "a": 2, "é": 1}, "9": {"z": 1}})
SECOND = Run.from_scores("second", {"1": {"b": 2, "c": 1}, "2": {"d": 1}})


@pytest.fixture
def topics():
    with gather_rankings(iter([FIRST, SECOND]), ["1", "2", "3"]) as gathered:
        assert gathered.run_names == ["first", "second"]
        return {topic: TopicRankings.from_bytes(lists.to_bytes()) for topic, lists in gathered}


def test_each_list_survives_gathering_and_storage(topics):
    assert topics["1"].ranking(0).documents == ["c", "a", "é"]
    assert topics["1"].ranking(0).scores.tolist() == [3.5, 2, 1]
    assert [topics["2"].ranking(run).documents for run in (0, 1)] == [[], ["d"]]


def test_candidates_come_by_best_rank_then_id(topics):
    assert topics["1"].candidates(2) == ["b", "c", "a"]
    assert topics["3"].candidates(2) == []


def test_a_pool_may_hold_documents_that_no_run_retrieved(topics):
    assert topics["1"].pool(["é", "new", "c"], 1).ranks.tolist() == [[3, 0, 1], [0, 0, 2]]


def test_a_late_run_comes_last_and_is_cut_at_rank_1000(topics):
    late = Run.from_scores("late", {"1": {f"d{rank}": -rank for rank in range(1, 1200)}})

    lists = [topics["1"].ranking(0), topics["1"].ranking(1), late.ranking("1")]
    pool = TopicRankings.from_rankings(lists).pool(["c", "d1000", "d1001"])

    assert pool.ranks.tolist() == [[1, 0, 0], [2, 0, 0], [0, 1000, 0]]


def test_a_run_for_other_topics_is_refused():
    with pytest.raises(InputError, match="it has 1, 9, and they have q1"):
        gather_rankings([FIRST], ["q1"])
