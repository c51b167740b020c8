import gzip
import json
import tracemalloc

import pytest

from qrelay.data.documents import Document
from qrelay.errors import InputError
from qrelay.formats import read_documents
from tests.support.files import warc, write, zipped

TEXTS = {"a": "Ash oars", "7": "Café: x < y"}
PAGES = [("a", "<p>Ash <b>oars</b><script>x()</script>"), ("7", "<html>Café: x &lt; y")]
RECORDS = [{"id": id_, "contents": text} for id_, text in TEXTS.items()]
FORMATS = {
    "beir.jsonl": '{"_id": "a", "title": "Ash oars", "text": ""}\n\n'
    '{"_id": 7, "text": "Café: x < y"}',
    "array.json": json.dumps(RECORDS),
    "pretty.json": "\n".join(json.dumps(record, indent=1) for record in RECORDS),
    "keyed.json": json.dumps(TEXTS),
    "passages.txt": "a\tAsh oars\r\n7\tCafé: x < y\r\n".encode("utf-16"),
    "marco.tsv": "a\thttp://example.org\t\tAsh oars\n7\thttp://example.org\tCafé: x < y\t\n",
    "sheet.csv": 'Corpus;\nText;DocID\n"Ash oars";a\nCafé: x < y;7\n',
    "news": "<DOC>\n<DOCNO> a </DOCNO><HL><P>Ash&blank;oars</P></HL></DOC>\n"
    "<DOC><DOCNO>7</DOCNO><TEXT><!-- note --><F P=1>Café: x < y</F></TEXT></DOC>",
    "web": "".join(
        f"<DOC>\n<DOCNO>{id_}</DOCNO>\n<DOCHDR>\nhttp://x\n</DOCHDR>\n{page}\n</DOC>\n"
        for id_, page in PAGES
    ).encode("latin-1"),
    "crawl.warc.gz": gzip.compress(warc(*PAGES)),
    "folder.zip": zipped({"x/a.html": PAGES[0][1], "y/7.txt": TEXTS["7"]}),
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_text(tmp_path, name):
    path = write(tmp_path, FORMATS[name], name)

    assert {document.id: document.shown_text for document in read_documents([path])} == TEXTS
    assert [document.id for document in read_documents([path], {"7", "z"})] == ["7"]


def test_a_page_keeps_its_markup_and_gives_its_title(tmp_path):
    page = "<title>Oars &amp; more</title><p>One</p><p>Two</p>"

    (document,) = read_documents([write(tmp_path, page, "a.html")])

    assert document == Document("a", "Oars & more", page, is_html=True)
    assert document.shown_text == "Oars & more\nOne\nTwo"


def test_a_file_may_be_wanted_by_its_whole_name(tmp_path):
    write(tmp_path, "Text", "a.txt")

    assert [document.id for document in read_documents([tmp_path], {"a.txt"})] == ["a.txt"]


def test_text_is_cleaned_and_only_line_feeds_end_lines(tmp_path):
    path = write(tmp_path, '{"id": "a", "text": "cafÃ©\\u0000\\ud800 \u2028 x"}\n')

    assert next(read_documents([path])).text == "café \u2028 x"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"id": "a", "text": "x"}\n{"id": "b", "te', "line 2: this is not valid JSON"),
        ('[{"id": "a", "text": "x"},\n{"id": "b"}]', "line 2: .* nothing but an id"),
        ("a\tx\nb\ty\nc\n", "line 3: found 1 field"),
        ("<DOC><DOCNO>a</DOCNO></DOC>\n<DOC>x</DOC>", "line 2: this document has no <DOCNO>"),
        ("<DOC><DOCNO>a</DOCNO>\n<DOC><DOCNO>b</DOCNO></DOC>", "document a has no </DOC>"),
        ("<DOC><DOCNO>a</DOCNO></DOC>\n<DOC><DOCNO>b", "line 2: .* cut short"),
        ("Just words", "which is not JSON"),
    ],
    ids=range(7),
)
def test_a_bad_corpus_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        list(read_documents([write(tmp_path, content, "corpus")]))


@pytest.mark.parametrize(
    ("start", "record"),
    [
        ("", '{{"id": "{}", "text": "{}"}}\n'),
        ("[", '{{"id": "{}", "text": "{}"}},'),
        ("", "{}\t{}\n"),
        ("", "<DOC><DOCNO>{}</DOCNO>{}</DOC>"),
    ],
)
def test_memory_does_not_grow_with_the_corpus(tmp_path, start, record):
    text = start + "".join(record.format(n, "word " * 1000) for n in range(5000))
    path = write(tmp_path, text, "corpus")

    tracemalloc.start()
    found = [document.id for document in read_documents([path], {"0", "4999"})]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert found == ["0", "4999"]
    assert peak < len(text) / 4


KOI8 = "<p>Вёсла из ясеня".encode("koi8-r")
HTTP = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=KOI8-R\r\n\r\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", b"<meta charset=koi8-r>" + KOI8),
        ("web", b"<DOC><DOCNO>a</DOCNO><DOCHDR>\n" + HTTP + b"</DOCHDR>" + KOI8 + b"</DOC>"),
        (
            "crawl",
            b"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: http://example.org/\r\n"
            b"Content-Length: %d\r\n\r\n%b\r\n\r\n" % (len(HTTP + KOI8), HTTP + KOI8),
        ),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_declares(tmp_path, name, content):
    [page] = read_documents([write(tmp_path, content, name)])

    assert "Вёсла из ясеня" in page.text
