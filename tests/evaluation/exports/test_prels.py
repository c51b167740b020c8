"""What the prels and probabilities carry, and what `evaluate` does where they cannot."""

import csv
import io
from collections import Counter, defaultdict

import numpy as np
import pytest

from evaluation.scores.estimates import estimate_campaign
from qrelay import evaluate
from qrelay.errors import InputError
from tests.support.answers import answer_next


@pytest.fixture
def uneven(make_campaign, add_member, judge, track):
    """Four topics with a target of 8, of which one has nothing relevant, and two with 16."""
    campaign = make_campaign(strategy="statap", targets=[8, 16], min_grade=2)
    empty = campaign.topics.filter(target=8).first().key
    judge(add_member(campaign), grades=track.grades | {empty: {}})
    return campaign, empty


def test_weighted_map_is_the_mean_over_targets_of_the_scored_topics(uneven, export, visit):
    campaign, empty = uneven
    targets = dict(campaign.topics.values_list("key", "target"))

    groups = defaultdict(list)
    for row in csv.DictReader(io.StringIO(export(campaign, "topic-scores"))):
        assert row["topic"] != empty
        groups[targets[row["topic"]]].append(float(row["r0"]))

    headline = estimate_campaign(campaign).tables[0]
    assert headline.method == ("Weighted MAP", "statap")
    assert sorted(groups) == [8, 16]
    by_hand = np.mean([np.mean(scores) for scores in groups.values()])
    assert headline.estimate.value[0] == pytest.approx(by_hand)
    assert "6 topics with at least one judgment, except 1 whose" in visit(campaign).read()


def test_plain_prels_give_weighted_map_with_a_note_and_refuse_ndcg(uneven, export, track, tmp_path):
    campaign, _ = uneven
    (prels := tmp_path / "prels").write_text(export(campaign, "prels"))

    results = evaluate(prels, track.runs)

    headline = estimate_campaign(campaign).tables[0]
    assert [by["wMAP"] for by in results.means.values()] == pytest.approx(headline.estimate.value)
    assert any("state no targets" in note for note in results.notes)
    with pytest.raises(InputError, match=r"needs every grade.*Export graded-prels"):
        evaluate(prels, track.runs, "nDCG@10")


def test_plain_prels_refuse_weighted_map_for_other_targets(
    make_campaign, add_member, judge, export, track, tmp_path
):
    campaign = make_campaign(strategy="statap", targets=[10, 12])
    judge(add_member(campaign), 32)
    (prels := tmp_path / "prels").write_text(export(campaign, "prels"))

    assert evaluate(prels, track.runs).measures == ["AP", "Rprec", "P@10"]
    with pytest.raises(InputError, match="wMAP needs each topic's target"):
        evaluate(prels, track.runs, "wMAP")


def test_probabilities_with_no_targets_refuse_weighted_map(track, tmp_path):
    path = tmp_path / "probabilities"
    path.write_text("topic document grade probability at_least_1\n1 D1-0 -1 0.5 0.5\n")

    assert "AP" in evaluate(path, track.runs).measures
    with pytest.raises(InputError, match="these probabilities state none"):
        evaluate(path, track.runs, "wMAP")


def test_a_topic_enters_the_prels_with_its_second_judgment(make_campaign, add_member, export):
    """NIST's script divides by one less than a topic's number of lines."""
    campaign = make_campaign(strategy="statap")
    assessor, sizes = add_member(campaign), []

    for _ in range(10):
        answer_next(assessor, grade=1)
        lines = export(campaign, "prels").splitlines()
        sizes.append(sorted(Counter(line.split()[0] for line in lines).values()))

    assert sizes[:2] == [[], [2]]
    assert sizes[-2:] == [[8], [2, 8]]


def test_a_pool_that_was_imported_whole_counts_as_a_sample(make_campaign, export, track, tmp_path):
    (qrels := tmp_path / "qrels").write_text(
        "".join(f"1 0 {document} 0\n" for document in track.grades["1"])
        + "".join(f"2 0 {document} {grade}\n" for document, grade in track.grades["2"].items())
    )
    campaign = make_campaign(strategy="statap", files={"qrels": [qrels]})
    (prels := tmp_path / "prels").write_text(export(campaign, "prels"))

    expected = [by["AP"] for by in evaluate(qrels, track.runs, "AP").means.values()]

    assert estimate_campaign(campaign).tables[0].estimate.value == pytest.approx(expected)
    assert [by["AP"] for by in evaluate(prels, track.runs).means.values()] == pytest.approx(
        expected
    )
