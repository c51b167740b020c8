"""Judgments as other tools keep them."""

import json

import pytest

from qrelay import evaluate
from qrelay.data.qrels import Qrels, QrelsKind
from qrelay.errors import InputError
from qrelay.formats import read_machine_labels, read_qrels
from qrelay.formats.io.mapping import parse_field_mapping
from qrelay.formats.writers import qrels_lines
from tests.support.files import write

GRADES = {"07": {"a": 2, "b": 0}, "8": {"c": 1}}
ROWS = [(topic, d, grade) for topic, by in GRADES.items() for d, grade in by.items()]
WORDS = ["Irrelevant", "Partial", "Exact"]


def lines(template, words=WORDS):
    return "".join(template.format(t=t, d=d, g=g, word=words[g]) + "\n" for t, d, g in ROWS)


def grouped(topic_key, list_key, item):
    groups = {**GRADES, "unrated": {}}.items()
    return [{topic_key: t, list_key: [item(*pair) for pair in by.items()]} for t, by in groups]


REQUESTS = [
    {**request, "request": {"query": {"match": {"text": "oars"}}}, "params": {"query": "oars"}}
    for request in grouped("id", "ratings", lambda d, g: {"_index": "i", "_id": d, "rating": g})
]
WORKBENCH = {
    "name": "Imported",
    "type": "IMPORT_JUDGMENT",
    "judgmentRatings": grouped("query", "ratings", lambda d, g: {"docId": d, "rating": f"{g}.000"}),
}
RECORDS = [{"query_id": t, "doc_id": d, "relevance": g, "iteration": "0"} for t, d, g in ROWS]
LAYOUTS = {
    "rank_eval": json.dumps({"requests": REQUESTS, "metric": {"dcg": {"k": 10}}}, indent=1),
    "rank_eval, unrated first": json.dumps({"requests": REQUESTS[::-1]}),
    "workbench": json.dumps(WORKBENCH, indent=1),
    "workbench reply": json.dumps({"took": 1, "hits": {"hits": [{"_source": WORKBENCH}]}}),
    "json lines": "\n\n".join(map(json.dumps, RECORDS)),
    "json array": json.dumps(RECORDS, indent=1),
    "json wrapper": json.dumps({"version": 2, "qrels": RECORDS}),
    "json lines by topic": "\n".join(map(json.dumps, REQUESTS)),
    "json by column": json.dumps({k: dict(enumerate(r[k] for r in RECORDS)) for k in RECORDS[0]}),
    "json keyed by topic": json.dumps(
        {t: [{"docid": d, "rel": g} for d, g in by.items()] for t, by in GRADES.items()}
    ),
    "json with other lists": json.dumps([{**r, "spans": [{"id": 1}]} for r in RECORDS]),
    "one judge": "query,docid,Ana\n" + lines("{t},{d},{word}"),
    "ranklib": "# qid:07: ash oars\n\n" + lines("{g}\tqid:{t}\t# {d}\tash oars #2"),
    "ranklib with features": lines("{g}.0 qid:{t} 1:0.5 2:3 #{d}"),
    "letor": lines("{g} qid:{t} 1:0.5 #docid = {d} inc = 1 prob = 0.2"),
    "ntcir": lines("{t} {d} L{g}"),
    "ntcir with column 2": lines("{t} 0 {d} L{g}"),
    "words": "id\tquery_id\tproduct_id\tlabel\n" + lines("5\t{t}\t{d}\t{word}"),
    "words with no header": lines("{t},{d},{word}").lower(),
    "words with spaces": lines("{t}\t{d}\t{word}", ["Not relevant", "Relevant", "Highly relevant"]),
    "quepid": "query,docid,rating\ntide tables\n" + lines("{t},{d},{g}.0") + "oars\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_grades(tmp_path, layout):
    path = write(tmp_path, LAYOUTS[layout])

    assert read_qrels(path) == Qrels(GRADES)
    assert read_machine_labels(path) == GRADES


@pytest.mark.parametrize(
    ("text", "mapping"),
    [
        ("Stars;Artikel;Suche\n" + lines("{g};{d};{t}"), "topic=suche,document=Artikel,grade=1"),
        ("qid,docid,old,new\n" + lines("{t},{d},0,{g}"), "grade=new"),
        (lines("{d} {t} 0.5 {g}"), "topic=2,document=1,grade=4"),
        (lines("{t} 0 {d} 1 {g}"), "grade=5"),
        (lines("{t} {d} {word}", ["Meh", "Okay", "Wow"]), "grades=meh+okay+wow"),
        (lines("{t} 1 {d} 0") + lines("{t} 1.5 {d} {g}"), "round=2"),
        (
            lines('{{"q": {{"n": "{t}"}}, "ref": "{d}", "votes": [0, {g}]}}'),
            "topic=q.n,document=ref,grade=votes.1",
        ),
        (
            json.dumps({"x": {"y": grouped("q", "found", lambda d, g: {"ref": d, "stars": g})}}),
            "records=x.y,topic=q,document=found.ref,grade=stars",
        ),
    ],
)
def test_a_mapping_says_which_field_is_which(tmp_path, text, mapping):
    assert read_qrels(write(tmp_path, text), parse_field_mapping(mapping)) == Qrels(GRADES)


def test_words_take_their_places_among_the_given_labels(tmp_path):
    path = write(tmp_path, "qid,docid,label\n1,a,EXACT\n1,b,irrelevant\n1,c,S\n1,d,\n")

    qrels = read_qrels(path, grade_labels=["Irrelevant", "Near", "Substitute", "Exact"])

    assert qrels.grades == {"1": {"a": 3, "b": 0, "c": 2}}
    assert "Words are read as grades: irrelevant 0, S 2, EXACT 3." in qrels.notes
    with pytest.raises(InputError, match="'EXACT' is none of these: No, Yes"):
        read_qrels(path, grade_labels=["No", "Yes"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("qid,docid,label\n1,a,Meh\n", r"grades \(Meh\).*--qrels-fields grades="),
        ("qid,docid,old,new\n1,a,1,2\n", "qid, docid, old, new.*--qrels-fields"),
        ('{"q": 1, "ref": "a", "rel": 1}\n', "no field is named as the topic.*--qrels-fields"),
        ("query,docid,rating\n#10 envelope,a,n/a\noars,a,1\n", "line 2: the grade is 'n/a'"),
        ("ash oars\t0\ta\t1\nash oars\t0\t\t1\n", "line 2: found 3 fields"),
        (json.dumps({"q" * 2001: {"a": 1}}), "over 2,000 characters"),
        ("2 qid:1 # a\n1 qid:1 1:0.5\n", "line 2: .* the document's id"),
        (json.dumps(WORKBENCH).replace("2.000", "0.5"), "topic 07, document a: the grade is '0.5'"),
        (json.dumps(WORKBENCH).replace("IMPORT", "LLM"), "Give it as machine labels"),
        (lines('{{"qid": 1, "docid": "a", "rel": {g}}}'), "line 2: document a of topic 1"),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_qrels(write(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        (
            "query,docid,rating\n#10 envelope,a,1\n# by Ana, in May\noars,a,1\n",
            ["#10 envelope", "oars"],
        ),
        (
            "query\tdocid\trating\n# of beds\ta\t1\n#10\ta\t1\n10\ta\t1\n",
            ["# of beds", "#10", "10"],
        ),
        (
            "#qid 0 docno rel\n#nike 0 a 1\n# a b 1\n#made in May 2024\nnike 0 a 1\n",
            ["#nike", "nike"],
        ),
        ("#version is 2\n1 a 1\n", ["1"]),
        ("# all of them are tags\n#a 0 a 1\n#b 0 a 1\n", ["#a", "#b"]),
        ("1 0 a 1\n#tag 0 a 1\n#2 0 a 1\n# 3 0 a 1\n", ["1", "#tag"]),
        ('1,a,1\n# k1, b, 0.9\n# a,"b\n#tag,a,1\n', ["1", "#tag"]),
    ],
)
def test_a_row_that_starts_with_a_hash_is_told_from_a_comment(tmp_path, text, topics):
    assert read_qrels(write(tmp_path, text)).grades == {topic: {"a": 1} for topic in topics}


def test_rows_that_are_commented_out_are_counted(tmp_path):
    qrels = read_qrels(write(tmp_path, "1 0 a 1\n#1 0 b 1\n# a remark\n"))

    assert qrels.notes == ("Skipped as commented out with #: 1 line.",)


@pytest.mark.parametrize("before", [0, 100])
@pytest.mark.parametrize(
    "topic",
    ["ash oars", "iphone 12", "a  b", '"ash oars"', '5" nail', "# of beds", "a, b, 2", "#a"],
)
def test_a_query_that_is_an_id_is_written_and_read_back_whole(tmp_path, topic, before):
    qrels = Qrels({topic: {"a": 1, "b": 0}} | {f"!{n}x": {"a": 1} for n in range(before)})

    assert read_qrels(write(tmp_path, "".join(qrels_lines(qrels)))) == qrels


def test_rounds_are_read_as_subtopics_only_by_a_diversity_measure(tmp_path):
    path, run = write(tmp_path, "1 1 a 2\n1 2 a 2\n1 2 b 3\n"), {"r": {"1": {"b": 1}}}

    qrels = read_qrels(path)

    assert (qrels.kind, qrels.ad_hoc("first").grades) == (QrelsKind.PLAIN, {"1": {"a": 2, "b": 3}})
    assert evaluate(path, run, ["AP", "StRecall@5"]).means["r"] == {"AP": 0.5, "StRecall@5": 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "1 1 a 2\n1 2 a 2\n1 1 b 0\n1 2 b 0\n",
        "1 1 a 1\n1 2 a 1\n1 2 b 1\n1 0 c 0\n",
        "topic subtopic document grade\n1 1 a 2\n1 2 b 3\n",
    ],
)
def test_subtopics_need_not_disagree(tmp_path, text):
    assert read_qrels(write(tmp_path, text)).kind == QrelsKind.SUBTOPICS


@pytest.mark.parametrize(
    "text",
    [
        "qid,docid,pid,label\n" + lines("{t},whole,{d},{g}"),
        "id,qid,asin,label\n0,07,a,2\n1,07,b,0\n2,8,c,1\n",
        lines("{g} qid:{t} 1:0.5 # doc_id = {d}"),
        lines("{g} qid:{t} 1:0.5 #docno:{d} inc = 1"),
        json.dumps(dict(zip(["qid", "docno", "label"], zip(*ROWS, strict=True), strict=True))),
    ],
)
def test_the_document_is_taken_from_its_own_field(tmp_path, text):
    assert read_qrels(write(tmp_path, text)).grades == GRADES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,query,url,rating\n1,oars,a,1\n2,oars,b,0\n", "field id numbers the rows"),
        ('[{"id":0,"qid":7,"ean":"a","rel":1},{"id":1,"qid":7,"ean":"b","rel":1}]', "numbers the"),
        ("0,7,a,1\n1,7,b,0\n2,8,c,1\n", "column 1 seems to hold row numbers"),
        ("doc\tq\tstars\na\t7\t1\nb\t7\t2\n", "does not say which columns"),
        ("7\ta\tNot Relevant\n7\tb\tBarely Relevant\n", r"\(Not Relevant, Barely Relevant\)"),
        ("qid,doc,rel\n7,a,2 - Relevant\n7,b,0 - Not relevant\n", "words in place of grades"),
    ],
)
def test_what_is_plainly_not_the_document_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"{message}.*--qrels-fields"):
        read_qrels(write(tmp_path, text))


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("id,qid,note,rel\n0,7,x,1\n1,7,y,1\n", {"document": "id"}),
        ("id,qid,rel\n0,7,1\n1,7,1\n", {}),
        ("qid,id,note,rel\n7,0,x,1\n7,1,y,1\n", {}),
    ],
)
def test_documents_may_count_up(tmp_path, text, fields):
    assert read_qrels(write(tmp_path, text), fields).grades == {"7": {"0": 1, "1": 1}}


def test_a_machine_made_list_is_known_by_a_type_that_follows_its_ratings(tmp_path):
    ratings = [{"docId": f"d{number}", "rating": "1.0"} for number in range(500)]
    listed = {"judgmentRatings": [{"query": "oars", "ratings": ratings}], "type": "LLM_JUDGMENT"}

    with pytest.raises(InputError, match="no person made its ratings"):
        read_qrels(write(tmp_path, json.dumps(listed)))


@pytest.mark.parametrize("query", ["ps5 2", "ps5 2 controller", "tv 0 55"])
def test_a_query_with_numbers_is_one_id_before_a_tab(tmp_path, query):
    exported = "".join(qrels_lines(Qrels({query: {"a": 1, "b": 0}})))
    among_others = f"oars\tc\t1\nhats\tc\t1\n{query}\ta\t1\n"

    assert read_qrels(write(tmp_path, exported)).grades == {query: {"a": 1, "b": 0}}
    assert read_qrels(write(tmp_path, among_others)).grades[query] == {"a": 1}
