from judging.kinds import KINDS
from judging.log.graded import read_graded
from tests.support.files import write


def test_subtopics_that_only_imported_qrels_name_apply_to_every_document(make_campaign, tmp_path):
    lines = "1 1 D1-0 1\n1 2 D1-0 0\n1 2 D1-1 2\n1 1 D1-2 0\n2 0 D2-0 1\n2 0 D2-1 0\n"
    campaign = make_campaign(kind="diversity", files={"qrels": [write(tmp_path, lines)]})

    qrels = KINDS["diversity"].build_qrels(read_graded(campaign), 1)

    assert qrels.subtopics == {
        "1": {"D1-0": {"1": 1, "2": 0}, "D1-1": {"1": 0, "2": 1}, "D1-2": {"1": 0, "2": 0}},
        "2": {"D2-0": {"0": 1}, "D2-1": {"0": 0}},
    }
