"""Which field of a topic is which, and that assessors get all of its text."""

import json

import pytest

from qrelay.data.topics import Subtopic, Topic
from qrelay.errors import InputError
from qrelay.formats import read_topics
from qrelay.formats.io.mapping import parse_field_mapping
from tests.support.files import write

SENTENCE = "The asker owns a wooden boat and wants to row it."


@pytest.fixture
def read(tmp_path):
    def read(content, fields="", name="topics.txt"):
        text = content if isinstance(content, str) else json.dumps(content)
        return read_topics(write(tmp_path, text, name), parse_field_mapping(fields))

    return read


@pytest.mark.parametrize(
    ("content", "fields"),
    [
        ("Spring\nWords;Key;id\noars;7;1\n", "id=key,query=words"),
        ("oars\t7\n", "id=2,query=1"),
        ("words,key\noars,7\n", "id=2,query=1"),
        ({"key": 7, "search": {"words": "oars"}}, "id=key,query=search.words"),
        ({"data": [{"key": 7, "asked": ["x", "oars"]}]}, "id=key,query=asked.1"),
        ({"n": 1, "a": {"b": [{"id": 7, "title": "oars"}]}}, "records=a.b"),
        ("<set><need key='7'><ask><words>oars</words></ask></need></set>",
         "records=need,id=key,query=ask.words"),
        ("<topic number='7'><ask words='oars'/></topic>", "query=ask.words"),
    ],
)  # fmt: skip
def test_a_mapping_says_which_field_is_which(read, content, fields):
    assert [(topic.id, topic.query) for topic in read(content, fields)] == [("7", "oars")]


def test_several_fields_can_share_a_role(read):
    text = "talk,turn,wood,thing,kind,note\n81,2,ash,oars,short,seen\n"

    assert read(text, "id=talk+turn,query=wood+thing,categories=kind") == [
        Topic("81_2", "ash; oars", categories={"kind": "short"})
    ]


@pytest.mark.parametrize(
    ("content", "fields", "message"),
    [
        ("key,words,kind\n7,oars,a\n", "", "Its fields are: key, words, kind.*--topic-fields"),
        ('{"key": 7, "a": {"b": "c"}}\n' * 2, "", r"no id\. Its fields are: key, a\.b.*--topic"),
        ("id,query\n7,oars\n", "query=words", "no field 'words' for the query. Its fields are: id"),
        ("7,oars\n", "query=3", "no field '3' for the query. Its columns are numbered 1, 2"),
        ([{"id": 7, "query": "a"}], "narrative=n.x", "no field 'n.x' for the narrative"),
        ([{"id": 7, "query": "a"}], "id=key", "no field 'key' for the id"),
        ([{"id": 7, "query": "a"}], "records=x", "no records at 'x'"),
        ("7,oars\n", "title=2", "no role 'title'.*one of: id, query"),
        ("7,oars\n", "id", "'id' is not ROLE=FIELD"),
        ("7,oars\n", "id=1,id=2", "id is mapped twice"),
    ],
)
def test_a_refusal_says_how_to_map_the_fields(read, content, fields, message):
    with pytest.raises(InputError, match=message):
        read(content, fields)


@pytest.mark.parametrize(
    "content",
    [
        {"id": 1, "title": "oars", "text": SENTENCE},
        {"id": 1, "title": "oars", "description": "Buy.", "text": SENTENCE},
        {"id": 1, "title": "oars", "persona": SENTENCE},
        {"id": 1, "text": "oars", "metadata": {"narrative": SENTENCE}},
        {"id": 1, "topic": {"title": "oars", "about": [{"part": SENTENCE}]}},
        f"id,query,backstory\n1,oars,{SENTENCE}\n",
        f"<top><num>1<EN-title>oars<EN-narr>{SENTENCE}</top>",
        f"<top><num>1<title>oars<narr>Rules.<con>{SENTENCE}</top>",
        f"<TOPIC><NUM>1</NUM><TITLE>oars</TITLE><NARR><BACK>{SENTENCE}</BACK></NARR></TOPIC>",
        f"<topic id='1'><query>oars</query><narr>See <q>this:</q> {SENTENCE}</narr></topic>",
        "<top><num>1<title>oars<narr>The asker <b>owns</b> a wooden boat<br>and wants to row it.",
        f"<query><id>1</id><query>oars</query><background>{SENTENCE}</background></query>",
    ],
)
def test_text_in_any_field_reaches_assessors(read, content):
    [topic] = read(content)

    assert (topic.id, topic.query, topic.categories) == ("1", "oars", {})
    assert SENTENCE in topic.description + topic.narrative


def test_answers_and_judgments_are_kept_from_assessors(read):
    record = {"id": 1, "query": "oars", "answer": SENTENCE}
    [topic] = read(record | {"positive_passages": [{"docid": "a", "text": SENTENCE}]})

    assert topic.description == topic.narrative == ""


@pytest.mark.parametrize(
    "facets",
    [
        "<wood>ash</wood><thing>oars</thing>",
        "<field name='wood'>ash</field><field name='thing'>oars</field>",
    ],
)
def test_named_facets_are_the_query(read, facets):
    assert read(f"<topics><topic number='1'>{facets}</topic></topics>") == [
        Topic("1", "ash; oars", narrative="Wood: ash\n\nThing: oars")
    ]


def test_each_turn_of_a_conversation_is_a_topic(read):
    turns = [
        {"number": 1, "raw_utterance": "Who sells oars?", "passage": SENTENCE},
        {"number": 2, "raw_utterance": "How much?", "manual_rewritten_utterance": "Oar prices?"},
    ]

    assert read([{"number": 81, "turn": turns}]) == [
        Topic("81_1", "Who sells oars?"),
        Topic("81_2", "How much?", "Oar prices?", "Earlier turns: Who sells oars?"),
    ]


def test_the_original_is_chosen_from_translations_unless_another_is_mapped(read):
    versions = [
        {"lang": "deu", "source": "translation", "topic_title": "Ruder"},
        {"lang": "eng", "source": "original", "topic_title": "oars"},
    ]
    record = {"topic_id": 1, "topics": versions}

    assert read(record) == [Topic("1", "oars")]
    assert read(record, "query=topics.0.topic_title") == [Topic("1", "Ruder")]


@pytest.mark.parametrize(
    "content",
    [
        {"id": 1, "query": "oars", "subtopics": [{"id": "a", "text": "Buy"}]},
        "<topic id='1'>oars<subtopics><subtopic num='a'>Buy</subtopic></subtopics></topic>",
    ],
)
def test_subtopics_may_be_nested(read, content):
    assert read(content) == [Topic("1", "oars", subtopics=(Subtopic("a", "Buy"),))]


QUERIES = ["ash oars", "#10 envelope", "Paris, France", "2024 regatta", "how to: row"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("\n".join(QUERIES), "a.txt"),
        ("# From the log\nQueries\n\n" + "\r\n".join(QUERIES * 2), "a.txt"),
        ("query\n" + "".join(f'"{query}"\n' for query in QUERIES), "a.csv"),
        (QUERIES, "a.json"),
        ({"queries": QUERIES}, "a.json"),
        ([{"query": query} for query in QUERIES], "a.json"),
    ],
)
def test_in_a_plain_list_each_query_is_its_own_id(read, content, name):
    assert read(content, name=name) == [Topic(query, query) for query in QUERIES]


def test_a_query_can_be_mapped_as_the_id(read):
    assert read("query,count\noars,12\n", "id=query") == [
        Topic("oars", "oars", categories={"count": "12"})
    ]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("query,information_need\n# checked\n#10 envelope,Mail\n# of oars,Count\n",
         ["#10 envelope", "# of oars"]),
        ("# by hand, in May\n#1,oars\n# more, later\n2,boats\n", ["#1", "2"]),
        ("#id\tquery\n#mh17\tplane\n#note\n", ["#mh17"]),
    ],
)  # fmt: skip
def test_a_row_that_starts_with_a_hash_is_kept_and_a_comment_is_not(read, text, ids):
    assert [topic.id for topic in read(text)] == ids


def test_a_quoted_cell_of_tsv_may_span_lines(read):
    text = 'id\tquery\tnarrative\n1\toars\t"Ash.\n\nNot ""pine""."\n2\t"6 foot\t\n3\tpole 2"\tx\n'

    assert [(topic.query, topic.narrative) for topic in read(text)] == [
        ("oars", 'Ash.\n\nNot "pine".'),
        ('"6 foot', ""),
        ('pole 2"', "x"),
    ]


def test_row_numbers_are_no_category_and_one_long_value_is_no_narrative(read):
    text = ",id,query,shelf\n0,1,a,Oars\n1,2,b,Boats\n2,3,c,Rope and cleats and other fittings\n"

    assert read(text)[0] == Topic("1", "a", categories={"shelf": "Oars"})


def test_no_part_of_a_narrative_is_withheld(read):
    narrative = {"positive": "Ash", "negative": "Plastic"}

    [topic] = read([{"id": 7, "query": "oars", "narrative": narrative, "answer": "Yes"}])

    assert topic.narrative == "Positive: Ash\n\nNegative: Plastic"


def test_a_query_that_could_be_a_heading_does_not_drop_those_above_it(read):
    assert [topic.id for topic in read("oars\ntext\nhats\n")] == ["oars", "text", "hats"]


def test_records_of_one_shape_may_differ_in_which_fields_have_text(read):
    topics = read("id,title,description\n7,oars,Ash ones\n8,,Red hats\n")

    assert [(t.query, t.description) for t in topics] == [("oars", "Ash ones"), ("Red hats", "")]


def test_a_quoted_query_keeps_its_last_comma(read):
    assert [topic.id for topic in read('oars,\n"hats,"\n', name="list.csv")] == ["oars", "hats,"]
