"""Excel workbooks and Parquet files, as sources of every kind of table."""

import datetime
import gzip
import io
import sys
import zipfile

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from qrelay.errors import InputError
from qrelay.formats import read_documents, read_qrels, read_run, read_runs, read_topics
from qrelay.formats.inspection import preview_file
from qrelay.formats.io import limits
from tests.support.files import write

RUN = [["qid", "docno", "score"], [95.0, 7.0, 0.25], [95.0, 12345678901234.0, 1.5]]


def save_workbook(workbook):
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def build_workbook(**sheets):
    workbook = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return workbook


def as_xlsx(rows):
    return save_workbook(build_workbook(data=rows))


def as_parquet(rows):
    names, *values = rows
    content = io.BytesIO()
    table = pyarrow.table(list(map(list, zip(*values, strict=True))), names)
    pyarrow.parquet.write_table(table, content, compression="zstd")
    return content.getvalue()


either_format = pytest.mark.parametrize("save", [as_xlsx, as_parquet])


@either_format
def test_a_run_keeps_its_ids_as_they_are_shown(tmp_path, save):
    run = read_run(write(tmp_path, save(RUN), f"mine.{save.__name__[3:]}"))

    assert (run.name, list(run.topics)) == ("mine", ["95"])
    assert run.documents.tolist() == [b"12345678901234", b"7"]
    assert run.scores.tolist() == [1.5, 0.25]


@either_format
def test_judgments_are_read_even_if_compressed(tmp_path, save):
    rows = [["label", "query", "doc_id"], [2, "oars; ash", "a"], [0, "oars; ash", "0042"]]

    qrels = read_qrels(write(tmp_path, gzip.compress(save(rows))))

    assert qrels.grades == {"oars; ash": {"a": 2, "0042": 0}}


@either_format
def test_topics_and_documents_keep_their_text(tmp_path, save):
    text = 'An "ash" oar,\nsix; feet\tlong'
    path = write(tmp_path, save([["id", "text"], [1, text], [2, "café"]]))

    assert [(t.id, t.query) for t in read_topics(path)] == [("1", text), ("2", "café")]
    assert [(d.id, d.text) for d in read_documents([path])] == [("1", text), ("2", "café")]


@either_format
def test_one_column_is_a_list_of_queries(tmp_path, save):
    topics = read_topics(write(tmp_path, save([["query"], ["oars, ash"], ["10 oars"]])))

    assert [topic.query for topic in topics] == ["oars, ash", "10 oars"]


@either_format
def test_a_damaged_file_is_refused(tmp_path, save):
    with pytest.raises(InputError, match="damaged or cut short"):
        read_run(write(tmp_path, save(RUN)[:-30]))


def test_a_sheet_may_have_a_title_a_margin_and_formatted_cells(tmp_path):
    rows = [[None, "Our topics"], [], [None, "id", "query", "day"]]
    workbook = build_workbook(data=[*rows, [None, 95, "oars", datetime.date(2020, 1, 2)]])
    workbook["data"]["B4"].number_format = "000"

    [topic] = read_topics(write(tmp_path, save_workbook(workbook)))

    assert (topic.id, topic.query, topic.categories) == ("095", "oars", {"day": "2020-01-02"})


def test_an_id_that_a_spreadsheet_rounded_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"line 2.*a spreadsheet has rounded"):
        read_run(write(tmp_path, as_xlsx([RUN[0], [1, 1.23456789012345e17, 2]])))


def test_each_visible_sheet_is_a_file_of_its_own(tmp_path):
    workbook = build_workbook(bm25=RUN, dense=RUN, scratch=[["x"]])
    workbook["scratch"].sheet_state = "hidden"
    path = write(tmp_path, save_workbook(workbook))

    assert [run.name for run in read_runs([path])] == ["bm25", "dense"]
    with pytest.raises(InputError, match=r"holds several sheets \(bm25, dense\)"):
        read_run(path)


def test_a_mapping_picks_the_sheet(tmp_path):
    sheets = {
        "Read me": [["Made in spring"]],
        "Topics": [["id", "query"], [7, "oars"]],
        "Grades": [["Round two"], [7, "a", 2], [7, "b", 0]],
        "Run": RUN,
        "Corpus": [["id", "text"], ["a", "Ash oars"]],
    }
    path = write(tmp_path, save_workbook(build_workbook(**sheets)))

    assert [topic.query for topic in read_topics(path, {"sheet": "topics"})] == ["oars"]
    assert read_qrels(path, {"sheet": "Grades"}).grades == {"7": {"a": 2, "b": 0}}
    assert [run.name for run in read_runs([path], {"sheet": "Run"})] == ["Run"]
    assert [each.id for each in read_documents([path], None, {"sheet": "Corpus"})] == ["a"]
    assert preview_file(path, "topics", {"sheet": "Topics"}).mapping["sheet"] == "Topics"
    assert "sheet" in preview_file(path, "qrels").roles
    with pytest.raises(InputError, match=r"\(Read me, Topics, .* with --qrels-fields sheet=NAME"):
        read_qrels(path)
    with pytest.raises(InputError, match=r"has no sheet 'Qrels'.* Read me, Topics"):
        read_qrels(path, {"sheet": "Qrels"})


def test_nested_parquet_columns_have_paths(tmp_path):
    path = write(tmp_path, as_parquet([["key", "search"], [95.0, {"words": "oars"}]]))

    [topic] = read_topics(path, {"id": "key", "query": "search.words"})

    assert (topic.id, topic.query) == ("95", "oars")


def test_parquet_without_pyarrow_names_the_extra(tmp_path, monkeypatch):
    path = write(tmp_path, as_parquet(RUN))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)

    with pytest.raises(InputError, match=r"is a Parquet file.*\[parquet\]"):
        read_run(path)


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FLOOR", limits.MB)
    content = io.BytesIO(as_xlsx(RUN))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 4 * limits.MB)

    with pytest.raises(InputError, match=r"unpacks to more than .* which is the limit"):
        read_run(write(tmp_path, content.getvalue()))


@pytest.mark.parametrize(("length", "count"), [(2 * limits.MB, 1), (2**14, 200)])
def test_parquet_that_unpacks_too_far_is_refused(tmp_path, monkeypatch, length, count):
    monkeypatch.setattr(limits, "UNPACKED_FLOOR", limits.MB)
    content = as_parquet([["id", "query"], *([[1, "x" * length]] * count)])

    with pytest.raises(InputError, match=r"unpacks to more than .* which is the limit"):
        read_topics(write(tmp_path, content))


def test_each_cell_of_a_list_is_one_query(tmp_path):
    path = write(tmp_path, as_xlsx([["query"], ["ash\noars"], ['"red" hats;']]))

    assert [topic.id for topic in read_topics(path)] == ["ash oars", '"red" hats;']
