import pytest

from qrelay.formats import read_qrels, read_run, read_topics
from qrelay.formats.io import text
from qrelay.formats.io.encodings import convert_to_utf8
from tests.support.files import write


@pytest.mark.parametrize("document", ["café", "文書", "Ремонт"])
@pytest.mark.parametrize("comment", ["# André", "# määrää, déjà"])
def test_a_latin_1_comment_leaves_utf_8_ids_as_they_are(tmp_path, document, comment):
    head = f"{comment}\n".encode("latin-1")
    run = read_run(write(tmp_path, head + f"1 Q0 {document} 1 2.5 mine\n".encode()))
    qrels = read_qrels(write(tmp_path, f"1 0 {document} 1\n".encode() + head))

    assert [run.documents[0].decode()] == list(qrels.grades["1"]) == [document]


@pytest.mark.parametrize(
    ("encoding", "query"),
    [
        ("cp1252", "“é” – £5"),
        ("cp1252", "määrää hääyö"),
        ("cp1252", "à la carte"),
        ("cp1252", "ø the " * 20 + "oar"),
        ("cp1252", "è"),
        ("gb18030", "今天新的港口开放了"),
        ("big5", "木船修理與保養，今天新的港口開放了"),
        ("shift_jis", "カヌーの修理"),
        ("euc-kr", "카누 수리"),
        ("cp1251", "Ремонт каноэ"),
        ("koi8-r", "Ремонт каноэ"),
        ("iso-8859-6", "إصلاح الزورق"),
        ("cp1250", "naprawa łodzi żaglowej, część zamienna i wiosła"),
        ("utf-16", "café 文書"),
    ],
)
def test_text_in_another_encoding_is_decoded(tmp_path, encoding, query):
    [topic] = read_topics(write(tmp_path, f"1\t{query}\n".encode(encoding)))

    assert topic.query == query


def test_the_encoding_does_not_depend_on_where_chunks_end():
    data = b"plain\n" * 3 + "señor 文書\n".encode() + "señora\n".encode("latin-1")

    for size in range(8, len(data)):
        chunks = [data[start : start + size] for start in range(0, len(data), size)]
        assert b"".join(convert_to_utf8(chunks)).decode().endswith("señor 文書\nseñora\n")


def test_an_encoding_is_detected_after_much_ascii(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 64)
    lines = [f"{number}\toars\n" for number in range(100)] + ["100\t今天新的港口开放了\n"]

    topics = read_topics(write(tmp_path, "".join(lines).encode("gb18030")))

    assert topics[-1].query == "今天新的港口开放了"


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("start", ["", "\n", "x"])
def test_lines_of_english_do_not_hide_an_encoding(encoding, start):
    text = start + "what is known of wooden oars and their repair\n" * 20 + "Ремонт каноэ и вёсел\n"
    mark = "\ufeff" * encoding.startswith("utf")

    assert b"".join(convert_to_utf8([(mark + text).encode(encoding)])).decode() == text


def test_only_the_first_bytes_can_be_a_byte_order_mark():
    assert b"".join(convert_to_utf8([b"oars\n\xff\xfe hats\n"])).decode() == "oars\nÿþ hats\n"
