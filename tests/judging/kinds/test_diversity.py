import pytest

from judging.assignments.dispatch import take_topic
from judging.desk.subtopics import add_subtopic
from judging.kinds import KINDS
from judging.log.graded import read_graded
from tests.support.answers import answer_again, answer_next
from tests.support.files import write


def test_subtopics_that_only_imported_qrels_name_apply_to_every_document(make_campaign, tmp_path):
    lines = "1 1 D1-0 1\n1 2 D1-0 0\n1 2 D1-1 2\n1 1 D1-2 0\n2 0 D2-0 1\n2 0 D2-1 0\n"
    campaign = make_campaign(kind="diversity", files={"qrels": [write(tmp_path, lines)]})

    qrels = KINDS["diversity"].build_qrels(read_graded(campaign), 1)

    assert qrels.subtopics == {
        "1": {"D1-0": {"1": 1, "2": 0}, "D1-1": {"1": 0, "2": 1}, "D1-2": {"1": 0, "2": 0}},
        "2": {"D2-0": {"0": 1}, "D2-1": {"0": 0}},
    }


def read_marks(campaign):
    [marks] = KINDS["diversity"].build_qrels(read_graded(campaign), 1).subtopics.values()
    return marks


def test_documents_stay_relevant_when_the_first_subtopic_is_added(make_campaign, add_member):
    campaign = make_campaign(kind="diversity")
    ann = add_member(campaign)
    relevant, other = answer_next(ann, grade=2), answer_next(ann, grade=0)

    add_subtopic(take_topic(ann), "Prices")
    later = answer_next(ann, grade=1, subtopics=["1"])

    assert read_marks(campaign) == {
        relevant.document: {"0": 1, "1": 0},
        other.document: {"0": 0, "1": 0},
        later.document: {"0": 0, "1": 1},
    }
    answer_again(relevant, grade=2, subtopics=["1"])
    assert read_marks(campaign)[relevant.document] == {"1": 1}


@pytest.mark.parametrize(
    ("listed", "marks"), [("12", {"0": 1, "1": 0, "2": 0}), ("01", {"0": 0, "1": 0, "2": 1})]
)
def test_a_relevant_grade_with_no_subtopic_counts_for_an_unlisted_one(
    make_campaign, add_member, listed, marks
):
    campaign = make_campaign(kind="diversity")
    campaign.topics.update(subtopics=[{"id": key, "text": "An aspect"} for key in listed])

    judgment = answer_next(add_member(campaign), grade=1)

    assert read_marks(campaign) == {judgment.document: marks}


def test_an_added_subtopic_takes_no_number_that_imported_qrels_use(
    make_campaign, add_member, tmp_path
):
    lines = "".join(f"{topic} {key} D{topic}-0 1\n" for topic in "123456" for key in "12")
    campaign = make_campaign(kind="diversity", files={"qrels": [write(tmp_path, lines)]})

    [added] = add_subtopic(take_topic(add_member(campaign)), "Prices")

    assert added.id == "3"
