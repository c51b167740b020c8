import gzip
import json
import tracemalloc

import pytest

from qrelay.data.documents import Document
from qrelay.errors import InputError
from qrelay.formats import read_documents
from tests.support.files import warc, write, zipped
from tests.support.media import PHOTOS, PRODUCTS, pdf, picture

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


CRAWL = warc(("a", "<p>Ash"), ("b", "<p>Beech wood"), ("c", "<p>Cedar"))
WHOLE = {"a": "Ash", "b": "Beech wood", "c": "Cedar"}


@pytest.mark.parametrize(
    ("old", "new", "lost", "warning"),
    [
        (b"example.org/b\n", b"example.org/\n\n\x80b\n", "", ""),
        (b"WARC-TREC-ID: b\n", b"WARC-TREC-ID: b\nno colon here\n", "", ""),
        (b"Length: 54", b"Length: 50", "", "wrong in 1 record (b)"),
        (b"Length: 54", b"Length: 99", "", "wrong in 1 record (b)"),
        (b"Length: 54", b"Length: 9999999999", "", "wrong in 1 record (b)"),
        (b"Length: 54", b"Length: many", "", "wrong in 1 record (b)"),
        (b"Content-Length: 54\n", b"", "", "wrong in 1 record (b)"),
        (b"WARC-Target-URI: http://example.org/b\nWARC-TREC-ID: b", b"\xff", "b", "(number 2)"),
        (b"Cedar\n\n", b"Ce", "c", "cut short (c)"),
    ],
    ids=range(9),
)
def test_a_broken_warc_record_loses_no_other(tmp_path, old, new, lost, warning):
    assert old in CRAWL
    warnings = []

    found = read_documents([write(tmp_path, CRAWL.replace(old, new))], warn=warnings.append)

    assert {each.id: each.shown_text for each in found} == {
        id_: text for id_, text in WHOLE.items() if id_ != lost
    }
    assert [warning in each for each in warnings] == [True] * bool(warning)


def test_a_page_that_quotes_a_warc_record_is_one_document(tmp_path):
    page = "It looks like this:\n" + warc(("inner", "Text")).decode() + "The end"

    [found] = read_documents([write(tmp_path, warc(("a", page)))])

    assert found.text == page


def test_pdfs_and_images_are_documents_and_a_broken_pdf_is_reported(tmp_path):
    files = {"a.pdf": pdf("Ash oars", "Elm keel"), "sub/b.png": picture(), "c.pdf": b"%PDF-1.4 x"}
    path, warnings = write(tmp_path, zipped(files), "all.zip"), []

    found = read_documents([path], {"a", "sub/b.png", "c"}, warn=warnings.append)

    assert {each.id: (each.text, each.content) for each in found} == {
        "a": ("Ash oars\n\nElm keel", files["a.pdf"]),
        "sub/b.png": ("", files["sub/b.png"]),
        "c": ("", None),
    }
    assert warnings == ["all.zip/c.pdf: document c is a damaged PDF."]


@pytest.mark.parametrize("wanted", [None, set("ABCDE")])
def test_the_images_of_a_table_are_not_documents_as_well(tmp_path, wanted):
    path = write(tmp_path, zipped({"A.png": picture(), "products.csv": PRODUCTS, **PHOTOS}))

    assert [document.id for document in read_documents([path], wanted)] == list("ABCDE")


@pytest.mark.parametrize("version", [b"WARC/x\n", b"ARC/0.18\n", b""])
def test_a_damaged_version_line_does_not_join_two_warc_records(tmp_path, version):
    damaged = warc(("a", "Ash")) + version + warc(("b", "Beech")).partition(b"\n")[2]

    found = read_documents([write(tmp_path, damaged)])

    assert {each.id: each.shown_text for each in found} == {"a": "Ash", "b": "Beech"}
