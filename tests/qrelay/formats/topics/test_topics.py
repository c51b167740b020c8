import pytest

from qrelay.data.topics import Subtopic, Topic
from qrelay.errors import InputError
from qrelay.formats import read_topics
from qrelay.formats.writers import topic_lines
from tests.support.files import RESAVED, write

FORMATS = [
    "1\tash oars\n2\tR&D café\n",
    "1 ash oars\n2 R&D café\n",
    "1:ash oars\n2:R&D café\n",
    "1:4:ash oars\n2:1:R&D café\n",
    '"1"\t"ash oars"\n"2"\t"R&D café"\n',
    "Our topics,\n,\n1,ash oars\n2,R&D café\n",
    "Our topics\nQuery;Topic ID\nash oars;1\nR&D café;2\n",
    "topic\ttitle\n1\tash oars\n2\tR&D café\n1\tash oars\n",
    '{"_id": 1, "text": "ash oars"}\n{"id": "2", "title": "R&D café"}\n',
    '{"title": "May", "queries": [{"id": 1, "text": "ash oars"}, {"id": 2, "text": "R&D café"}]}',
    "1. ash oars\n2. R&D café\n",
    '{"qid": {"0": 1, "1": 2}, "query": {"0": "ash oars", "1": "R&D café"}}',
    '{"columns": ["qid", "query"], "index": [0, 1], "data": [[1, "ash oars"], [2, "R&D café"]]}',
    '{"response": {"docs": [{"id": 1, "text": "ash oars"}, {"id": 2, "text": "R&D café"}]}}',
    '{"1": "ash oars", "2": "R&D caf\\u00e9"}',
    "<top>\n<num> Number: 1\n<title> Topic: ash\noars\n</top>\n<TOP><NUM>2</NUM><TITLE>\nR&D café",
    '<!DOCTYPE t [\n<!ELEMENT topic (query)>]><t><topic number="1"><query>ash oars</query></topic>'
    "<!-- <topic> --><topic><number>2</number><query>R&amp;D caf&#233;</query></topic></t>",
    "<queries><query><qid>1</qid><content>ash oars</content></query>"
    "<query><qid>2</qid><content><![CDATA[R&D café]]></content></query></queries>",
]
SAVED = {name: RESAVED[name] for name in ("as is", "bom", "utf-16")} | {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "latin-1": RESAVED["latin-1"],
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("text", FORMATS, ids=range(len(FORMATS)))
def test_every_format_gives_the_same_topics(tmp_path, text, way):
    topics = read_topics(write(tmp_path, SAVED[way](text)))

    assert [(topic.id, topic.query) for topic in topics] == [("1", "ash oars"), ("2", "R&D café")]


def test_lines_may_differ_in_encoding(tmp_path):
    topics = read_topics(write(tmp_path, "1:señor\n".encode() + "2:señora\n".encode("latin-1")))

    assert [topic.query for topic in topics] == ["señor", "señora"]


def test_a_first_id_that_is_a_word_does_not_make_a_header(tmp_path):
    topics = read_topics(write(tmp_path, "trial\tash oars\n1\tboats\n2\tsails\n"))

    assert [topic.id for topic in topics] == ["trial", "1", "2"]


def test_punctuation_in_a_query_is_text(tmp_path):
    queries = ['"ash oars"', '"6 foot, oar', "tide at 6:30", "null"]
    text = "".join(f"q{number}\t{query}\n" for number, query in enumerate(queries))

    assert [topic.query for topic in read_topics(write(tmp_path, text))] == queries


@pytest.mark.parametrize(
    "text",
    [
        "1:oars:ash oars:specification\n",
        "id,query,reformulation,kind\n1,oars,ash oars,specification\n",
        '{"id": 1, "query": "oars", "reformulation": "ash oars", "kind": "specification"}\n',
    ],
)
def test_a_session_has_a_reformulation_and_a_kind(tmp_path, text):
    assert read_topics(write(tmp_path, text)) == [
        Topic("1", "oars", categories={"kind": "specification"}, reformulation="ash oars")
    ]


def test_quepid_needs_are_keyed_by_their_query(tmp_path):
    path = write(tmp_path, "query,information_need\nash oars,Where to buy them\n")

    assert read_topics(path) == [Topic("ash oars", "ash oars", "Where to buy them")]


def test_written_topics_read_back(tmp_path):
    subtopics = (Subtopic("1", "a <b> c"), Subtopic("2", "d"))
    topics = [Topic("1", "x < y & z", "</top>", "All.", {}, subtopics, "again"), Topic("2", "q")]

    assert read_topics(write(tmp_path, "".join(topic_lines(topics)))) == topics


def test_entities_that_a_file_defines_are_not_expanded(tmp_path):
    text = '<!DOCTYPE t [<!ENTITY big "xx">]><t><topic number="1"><query>&big;</query></topic></t>'

    assert read_topics(write(tmp_path, text))[0].query == "&big;"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\ta\n2\tb\n01\tc\n", "line 3: topic 01 has the query 'c', but 'a' on line 1"),
        ("oars\t1\nboats\t2\n", "has only numbers.*--topic-fields"),
        ("1.23457E+17,oars\n", "line 1: .*a spreadsheet has rounded"),
        ('{"title": "May", "all": [{"id": 1}, {"id": 2}]}', "several ids.*records=PATH"),
        ("%PDF-1.4\n1 0 obj\n", "is not a text file"),
        ("1\n2\n", "holds no queries"),
        ('// May\n{"id": 1, "text": "a"}\n', "line 2: this line is JSON"),
        ("1,a\n2,b\n3,c,d\n", "line 3: found 3 fields"),
        ("1\ta\n2\tb\nno id here\n", "line 3: found 1 field"),
        ("1 a\n2 b\nash oars\n", "line 3: found 'ash oars', with no id"),
        ("<top><num>1<title>a</top>\n<top><num>2</top>", "line 2: topic 2 has no query"),
        ('{"id": 1, "text": "a"}\n{"text": "b"}\n', "line 2: this topic has no id"),
    ],
)
def test_bad_topics_are_refused_with_their_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_topics(write(tmp_path, text))
