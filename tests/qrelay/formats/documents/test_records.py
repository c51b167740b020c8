import json

import pytest

from qrelay.data.documents import is_markup
from qrelay.errors import InputError
from qrelay.formats import read_documents
from qrelay.formats.io.mapping import parse_field_mapping
from tests.support.files import RESAVED, write
from tests.support.media import PRODUCTS


@pytest.fixture
def read(tmp_path):
    def read(content, wanted=None, fields="", name="corpus.csv"):
        if isinstance(content, list):
            content = "\n".join(map(json.dumps, content))
        found = read_documents(
            [write(tmp_path, content, name)], wanted, parse_field_mapping(fields)
        )
        return {document.id: document for document in found}

    return read


def list_roles(document):
    return {field.name: field.role for field in document.fields}


PASSAGES = [{"docid": "d_0", "pid": f"p_{n}", "passage": f"Part {n}"} for n in range(2)]


@pytest.mark.parametrize(
    ("content", "wanted", "ids"),
    [
        (PASSAGES, None, ["p_0", "p_1"]),
        (PASSAGES, {"p_1", "p_9"}, ["p_1"]),
        (",docno,text\n0,7,Ash\n1,0,Elm\n", {"0"}, ["0"]),
        ("id,code,text\n0,K1,Ash\n1,K2,Elm\n", {"K2"}, ["K2"]),
        ("0,K1,Ash\n1,K2,Elm\n", {"K1", "K2"}, ["K1", "K2"]),
        ("id,price,text\n1,5,Ash\n2,9,Elm\n", {"5", "9", "2"}, ["2"]),
        ("id,url,text\n1,http://a/b,Ash\n", {"http://a/b"}, ["http://a/b"]),
        ("id,sku,text\n" + "".join(f"{n},K{n},Ash\n" for n in range(999)), {"K998"}, ["K998"]),
        ("listing_id,blurb,town\n5,Near the sea,Hull\n", None, ["5"]),
    ],
    ids=range(9),
)
def test_the_id_is_the_field_that_the_runs_mean(read, content, wanted, ids):
    assert list(read(content, wanted)) == ids


@pytest.mark.parametrize(
    ("record", "text"),
    [
        ({"title": "T", "abstract": "Short", "body": "Long"}, "T\nLong\nAbstract: Short"),
        ({"title": "T", "ingredients": ["Oats", "Salt"]}, "T\nIngredients: Oats\nSalt"),
        ({"_score": 7.1, "_source": {"title": "T", "body": "Long"}}, "T\nLong"),
        (
            {"contents": [{"type": "p", "content": "One <b>1</b>"}, {"content": "Two"}]},
            "One 1\nTwo",
        ),
        ({"text": "<p>One</p><p>Two &amp; three</p>"}, "One\nTwo & three"),
        ({"text": "Long", "vector": {f"w{n}": n for n in range(999)}}, "Long"),
        ({"judgment": "Dismissed. " * 20, "brand": float("nan")}, "Judgment:" + " Dismissed." * 20),
    ],
    ids=range(7),
)
def test_text_is_shown_from_whichever_field_has_it(read, record, text):
    assert read([{"_id": "a", **record}])["a"].shown_text == text


@pytest.mark.parametrize(
    "text", ["Use List<String> and <b>bold</b>", "if a<b and c>d", "The <div> tag", "<T> T get()"]
)
def test_prose_about_markup_is_not_taken_for_it(text):
    assert not is_markup(text)


def test_a_product_keeps_every_field_and_hides_those_that_could_bias(read):
    assert list_roles(read(PRODUCTS)["A"]) == {
        "sku": "id",
        "name": "title",
        "description": "text",
        "photo": "media",
        **dict.fromkeys(["brand", "colour_code", "price"], "shown"),
        **dict.fromkeys(["bm25", "gpt", "back"], "hidden"),
    }


@pytest.mark.parametrize("name", ["esci_label", "relevanceGrade", "Run name", "QUERY", "labels"])
def test_a_revealing_name_hides_words_too(read, name):
    assert read([{"id": "a", "text": "Ash", name: "Exact"}])["a"].shown_text == "Ash"


def test_a_column_of_numbers_with_no_header_is_not_the_text(read):
    assert read("a1,Ash oars,1\na2,Elm keel,0\n")["a1"].shown_text == "Ash oars"


def test_a_column_of_scores_is_hidden_despite_its_gaps(read):
    assert read("id,text,mine\na,Ash,85%\nb,Elm,n/a\nc,Fir,2%\n")["a"].shown_text == "Ash"


def test_a_number_beside_an_id_alone_is_the_text(read):
    assert read("a1,1984\na2,42\n")["a1"].text == "1984"


def test_a_title_that_the_first_records_lack_is_still_the_title(read):
    records = [{"id": n, "title": "", "text": "Ash"} for n in range(300)]

    assert read([*records, {"id": "z", "title": "Oars", "text": "Ash"}])["z"].title == "Oars"


def test_a_mapping_overrules_the_names(read):
    bench = read(PRODUCTS, fields="id=sku,title=brand+name,image=back,show=gpt,hide=description")

    assert bench["A"].shown_text == "Alder & Co Oak bench\nGpt: 3"
    assert [list_roles(bench["A"])[name] for name in ("photo", "back")] == ["hidden", "media"]


@pytest.mark.parametrize(
    ("content", "fields"),
    [("code,title,colour\nK1,Ash,red\n", ""), (PRODUCTS, "id=sku,title=label")],
    ids=range(2),
)
def test_a_refusal_that_a_mapping_would_cure_names_the_option(read, content, fields):
    with pytest.raises(InputError, match="--doc-fields"):
        read(content, fields=fields)


@pytest.mark.parametrize("way", ["tabs", "empty rows", "quoted commas", "quoted tabs"])
def test_a_table_says_the_same_however_it_is_saved(read, way):
    found = read(RESAVED[way]("sku name brand\nK1 Bench Alder\nK2 Stool Birch\n"))

    assert [each.shown_text for each in found.values()] == [
        "Bench\nBrand: Alder",
        "Stool\nBrand: Birch",
    ]
