import sys
from pathlib import Path

import pytest
from ir_datasets.formats import BaseDocs, TrecQrels, TrecXmlQueries, WarcDoc
from ir_datasets.formats.tsv import TsvDocs
from ir_datasets.util import LocalDownload

import qrelay
from qrelay import formats
from qrelay.sources.datasets import export_dataset
from tests.support.datasets import register_dataset
from tests.support.files import write


@pytest.fixture
def dataset(tmp_path):
    return register_dataset(tmp_path)


def test_every_part_of_a_dataset_is_read(dataset):
    assert [(t.id, t.query) for t in qrelay.read_topics(dataset)] == [
        ("007", "ash oars"),
        ("8", "birch oars"),
    ]
    assert qrelay.read_qrels(dataset).grades == {"007": {"a": 2, "b": 0}, "8": {"c": 1}}
    assert [document.id for document in qrelay.read_documents(dataset)] == list("abcd")
    assert qrelay.evaluate(dataset, dataset, "AP").means == {dataset: {"AP": 0.75}}


def test_wanted_documents_come_from_the_docstore(dataset, monkeypatch):
    list(qrelay.read_documents(dataset, {"a"}))
    monkeypatch.setattr(TsvDocs, "docs_iter", lambda self: pytest.fail("The corpus was scanned."))

    found = qrelay.read_documents([dataset], {"c", "absent"})

    assert [(document.id, document.text) for document in found] == [("c", "Birch oars bend.")]
    assert list(qrelay.read_documents(dataset, {"absent"})) == []


def test_a_crawled_page_is_decoded_by_its_charset(tmp_path):
    class Crawl(BaseDocs):
        def docs_iter(self):
            page = "<html><title>Café</title><p>Crème</p></html>".encode("latin-1")
            yield WarcDoc("w1", "", "", b"Server: x", page, "text/html; charset=iso-8859-1")

    (document,) = qrelay.read_documents(register_dataset(tmp_path, Crawl()))

    assert (document.title, document.is_html) == ("Café", True)
    assert "Crème" in document.shown_text
    assert "Server" not in document.shown_text


def test_subtopics_and_their_grades_are_kept(tmp_path):
    from ir_datasets.datasets.clueweb09 import TrecWebTrackQuery

    topics = """<t><topic number="1" type="faceted"><query>oars</query>
        <description>About oars</description><subtopic number="4" type="inf">Of ash</subtopic>
        </topic></t>"""
    queries = TrecXmlQueries(LocalDownload(write(tmp_path, topics, "t")), qtype=TrecWebTrackQuery)
    qrels = TrecQrels(LocalDownload(write(tmp_path, "1 4 a 1\n1 5 a 0\n1 5 b 1\n", "q")), {})
    dataset = register_dataset(tmp_path, queries, qrels)

    (topic,) = qrelay.read_topics(dataset)

    assert (topic.description, topic.subtopics) == ("About oars", (("4", "Of ash"),))
    assert qrelay.read_qrels(dataset).subtopics["1"]["a"] == {"4": 1, "5": 0}
    assert formats.read_qrels(export_dataset(dataset, "qrels", tmp_path)) == qrelay.read_qrels(
        dataset
    )


def test_a_dataset_that_cannot_be_read_is_explained(tmp_path, monkeypatch):
    broken = register_dataset(tmp_path, TrecQrels(LocalDownload(write(tmp_path, "1 a\n")), {}))

    with pytest.raises(qrelay.InputError, match=r"no dataset 'vaswanni'. Did you mean vaswani"):
        qrelay.read_qrels("irds:vaswanni")
    with pytest.raises(qrelay.InputError, match=r"has no qrels. These subsets do: antique/test"):
        qrelay.read_qrels("irds:antique")
    with pytest.raises(qrelay.InputError, match=r"could not read its qrels .*expected 4 columns"):
        qrelay.read_qrels(broken)
    monkeypatch.setitem(sys.modules, "ir_datasets", None)
    with pytest.raises(qrelay.InputError, match=r"pip install '\.\[irds\]'"):
        qrelay.read_qrels(broken)


def test_a_path_and_the_servers_readers_never_name_a_dataset(dataset):
    with pytest.raises(qrelay.InputError, match="cannot be opened"):
        qrelay.read_qrels(Path(dataset))
    with pytest.raises(qrelay.InputError, match="cannot be opened"):
        formats.read_qrels(dataset)
