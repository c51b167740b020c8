import pytest

import qrelay
from qrelay.formats import read_documents, read_qrels, read_topics
from qrelay_site.demo.track import write_demo_track


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return write_demo_track(tmp_path_factory.mktemp("demo"))


def test_every_topic_is_written_up_and_has_a_document_that_answers_it(demo):
    grades = read_qrels(demo.grades).grades

    for topic in read_topics(demo.topics):
        assert all([topic.description, topic.narrative, topic.categories["area"]])
        assert {0, 3} <= set(grades[topic.id].values())


def test_every_graded_document_has_its_signature_and_text(demo):
    documents = {document.id: document for document in read_documents([demo.documents])}

    assert all(by.keys() <= documents.keys() for by in read_qrels(demo.grades).grades.values())
    assert documents["shutil.copytree"].title.startswith("shutil.copytree(src, dst, ")
    assert documents["random.Random.choice"].title == "random.Random.choice(seq)"


def test_weakened_runs_score_lower(demo):
    means = qrelay.evaluate(demo.grades, demo.runs, ["AP"]).means

    assert means["bm25"]["AP"] > means["bm25-unstemmed"]["AP"] > means["bm25-last-word"]["AP"] > 0
