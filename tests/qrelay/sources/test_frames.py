import io
import subprocess
import sys
from dataclasses import make_dataclass

import numpy as np
import pandas as pd
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ir_measures import Qrel, ScoredDoc

import qrelay
from tests.support.files import write
from tests.support.releases import make_runs

JUDGED = [("1", "10", 2), ("1", "9", 0), ("2", "30", 1)]
# The tie goes to 9, since ids are compared as text.
SCORED = [("1", "10", 0.5), ("1", "9", 0.5), ("2", "30", 0.1)]
QRELS = pd.DataFrame(JUDGED, columns=["qid", "docno", "label"])
RUN = pd.DataFrame(SCORED, columns=["qid", "docno", "score"])
Hit = make_dataclass("Hit", ["query_id", "doc_id", "score"])


def score(qrels=QRELS, runs=RUN, **options):
    means = qrelay.evaluate(qrels, runs, "AP", **options).means
    return {run: by["AP"] for run, by in means.items()}


@pytest.mark.parametrize(
    "make_run",
    [
        lambda: RUN,
        lambda: RUN.assign(docid=[7, 8, 9], rank=[0, 1, 0], query="oars"),
        lambda: RUN.set_axis(["query_id", "doc_id", "score"], axis=1),
        lambda: RUN.astype({"qid": int, "docno": "Int64", "score": "float32"}),
        lambda: RUN.astype({"qid": float, "docno": float, "score": str}),
        lambda: RUN.astype({"qid": "category", "docno": object}),
        lambda: RUN.set_index(["qid", "docno"]),
        lambda: RUN.drop(columns="score").assign(rank=[1, 0, 0]),
        lambda: RUN.assign(name=["Oar", "Paddle", "Pole"]),
        lambda: RUN.to_dict("records"),
        lambda: RUN.itertuples(),
        lambda: pyarrow.Table.from_pandas(RUN),
        lambda: (ScoredDoc(*row) for row in SCORED),
        lambda: [Hit(*row) for row in SCORED],
        lambda: {1: {10: 0.5, 9: 0.5}, 2: {30: np.float32(0.1)}},
    ],
)
def test_a_run_gives_one_score_in_any_form(make_run):
    assert score(runs=make_run()) == {"run": 0.75}
    assert score(runs={"mine": make_run()}) == {"mine": 0.75}
    assert score(runs=[make_run(), make_run()]) == {"run": 0.75, "run2": 0.75}


@pytest.mark.parametrize(
    "qrels",
    [
        QRELS.assign(iteration="0"),
        QRELS.astype({"qid": int, "docno": int, "label": float}),
        QRELS.assign(label=[True, False, True]),
        [Qrel(*row) for row in JUDGED],
        pd.DataFrame([Qrel(*row) for row in JUDGED]),
    ],
)
def test_judgments_give_one_score_in_any_form(qrels):
    assert score(qrels) == {"run": 0.75}


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(
    st.dictionaries(
        st.tuples(st.sampled_from(["1", "02", "q"]), st.sampled_from(["a", "B", "é", "x" * 300])),
        st.sampled_from([0.1, 1 / 3, 1 / 3 + 1e-12, -2.0]),
        min_size=1,
    )
)
def test_a_frame_is_ordered_as_its_file_is(tmp_path_factory, scores):
    rows = [(*pair, value) for pair, value in scores.items()]
    text = "".join(f"{topic} Q0 {document} 0 {value!r} r\n" for topic, document, value in rows)

    of_file = qrelay.read_run(write(tmp_path_factory.getbasetemp(), text, "frame.run"))
    of_frame = qrelay.read_run(pd.DataFrame(rows, columns=RUN.columns))

    assert of_frame.topics == of_file.topics
    assert of_frame.documents.tolist() == of_file.documents.tolist()


def test_runs_are_named_by_their_keys_or_their_column(tmp_path):
    path = write(tmp_path, "1 Q0 10 1 1 tag\n")

    assert list(score(runs={"a": RUN, "b": path, 3: qrelay.read_run(path)})) == ["a", "b", "3"]
    assert list(score(runs=[RUN.assign(name="BM25"), path])) == ["BM25", "tag"]


def test_fields_say_which_column_is_which():
    run, qrels = (frame.set_axis(["key", "ean", "value"], axis=1) for frame in (RUN, QRELS))
    pair = {"topic": "key", "document": "ean"}

    found = score(qrels, run, run_fields=pair | {"score": "3"}, qrels_fields=pair | {"grade": "3"})

    assert found == {"run": 0.75}
    with pytest.raises(TypeError, match="Give fields as a dictionary"):
        score(run_fields="topic=key")


def test_a_missing_grade_is_left_out_with_a_note():
    qrels = qrelay.read_qrels(QRELS.assign(label=pd.array([2, None, 1], "Int64")))

    assert qrels.grades == {"1": {"10": 2}, "2": {"30": 1}}
    assert qrels.notes == ("Left out for having no grade: 1 row.",)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"runs": RUN.assign(score=[1, np.nan, 2])}, "run, row 2: the score is '', which is not"),
        ({"runs": RUN.assign(score=[1, np.inf, 2])}, "row 2: the score is 'inf'"),
        ({"runs": RUN.assign(qid=["1", None, "2"])}, "row 2: the topic is ''"),
        ({"runs": RUN.assign(docno=[10, 9, np.nan])}, "row 3: the document is ''"),
        ({"runs": RUN.assign(docno=["a b", "9", "30"])}, "row 1: the document is 'a b'"),
        ({"runs": RUN.assign(docno=[1.0, 2.0**60, 3.0])}, "row 2: docno is a float too large"),
        ({"runs": {"mine": RUN.assign(docno="9")}}, "mine, row 2: .* document 9, on row 1"),
        ({"runs": RUN[:0]}, "has no rows"),
        ({"runs": pd.DataFrame(SCORED)}, "no field is named as the topic"),
        ({"runs": iter(())}, "can be read only once"),
        ({"runs": [RUN.iloc[0].to_dict(), {"qid": "2"}]}, "not every record has a docno"),
        ({"runs": {"r": {"1": {"a": None}}}}, "r: topic 1 has a score that is not a finite"),
        ({"qrels": RUN.assign(score=1), "runs": QRELS}, "no field is named as the score"),
        ({"qrels": QRELS.assign(label=[1, 0.5, 1])}, "qrels, row 2: the grade is '0.5'"),
        ({"qrels": QRELS.assign(docno="9")}, "row 2: document 9 of topic 1 has the grade 0"),
        ({"qrels": iter(())}, "can be read only once"),
        ({"qrels": {"1": {"a": 0.5}}}, "topic 1 has a grade that is not a small whole number"),
        ({"depth": 2.5}, "a whole number"),
        ({"pool": RUN}, "Add --estimator model"),
    ],
)
def test_a_bad_table_is_refused_with_its_place(given, message):
    with pytest.raises(qrelay.InputError, match=message):
        score(**given)


@pytest.mark.parametrize(
    "source", [None, 3, io.StringIO("1 0 a 1"), b"run", JUDGED, RUN["score"], {"1": [1]}, np.eye(3)]
)
def test_anything_else_gets_a_type_error_that_says_what_is_taken(source):
    readers = [score, lambda runs: score(runs=runs), qrelay.read_topics]
    for read in [*readers, lambda documents: list(qrelay.read_documents(documents))]:
        with pytest.raises(TypeError, match=r"expected a path|a record must be|must look like"):
            read(source)


def test_the_model_takes_frames_for_its_pool_and_labels():
    labels = QRELS.assign(label=[0.9, 0.1, 0.8])
    nested = {"1": {"10": 0.9, "9": 0.1}, "2": {"30": 0.8}}

    assert score(estimator="model", pool=RUN, machine_labels=labels) == score(
        estimator="model", pool=[qrelay.read_run(RUN)], machine_labels=nested
    )


def test_topics_and_documents_are_read_from_frames():
    topics = pd.DataFrame({"qid": [1, 2], "query": ["ash", "birch"], "narrative": ["Oars.", None]})
    corpus = pd.DataFrame({"docno": [9.0, 10.0], "title": [np.nan, "Ash"], "text": ["A.", "B."]})

    assert [(t.id, t.query, t.narrative) for t in qrelay.read_topics(topics)] == [
        ("1", "ash", "Oars."),
        ("2", "birch", ""),
    ]
    assert [d[:3] for d in qrelay.read_documents(corpus)] == [("9", "", "A."), ("10", "Ash", "B.")]
    assert [d.id for d in qrelay.read_documents(corpus.to_dict("records"), [10])] == ["10"]


def test_results_become_a_frame():
    results = qrelay.evaluate(QRELS, {"a": RUN, "b": RUN[:1]}, ["AP", "P@1"], skip_omitted=True)
    estimates = qrelay.evaluate({"1": {"a": 1, "b": 0}}, make_runs(r="xa"), "AP", estimator="model")

    assert results.to_frame().to_dict("list") == {
        "run": ["a", "b"],
        "AP": [0.75, 1],
        "P@1": [0.5, 1],
    }
    assert results.to_frame(by_topic=True).to_numpy().tolist() == [
        ["a", "1", 0.5, 0],
        ["a", "2", 1, 1],
        ["b", "1", 1, 1],
    ]
    assert list(estimates.to_frame()) == ["run", "AP", "AP low", "AP high"]


def test_only_to_frame_needs_pandas():
    script = """import sys; sys.modules["pandas"] = sys.modules["ir_datasets"] = None; import qrelay
qrelay.evaluate({1: {"a": 1}}, [{"qid": 1, "docno": "a", "score": 1}]).to_frame()"""

    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)

    assert ended.stderr.endswith("needs pandas: pip install pandas\n")


def test_a_column_that_numbers_a_frames_rows_is_not_its_document():
    frame = pd.DataFrame({"id": [0, 1], "qid": [7, 7], "ean": ["a", "b"], "label": [1, 0]})

    with pytest.raises(qrelay.InputError, match="id numbers the rows"):
        qrelay.read_qrels(frame)


def test_a_dictionarys_ids_are_written_as_a_frames_are():
    assert qrelay.read_qrels({1.0: {7.0: 1, "a": 0}}).grades == {"1": {"7": 1, "a": 0}}
    for twice in ({1: {"a": 1}, "1": {"b": 1}}, {"1": {7: 1, "7": 0}}):
        with pytest.raises(qrelay.InputError, match="topic 1 is there twice, or"):
            qrelay.read_qrels(twice)


@pytest.mark.parametrize("ids", [["a\n", "b"], [" a", "b\r"], ["a", "b\r"], [b"a", "b"]])
def test_space_around_an_id_never_moves_it_to_another_row(ids):
    frame = pd.DataFrame({"qid": ["7", "7"], "docno": ids, "label": [1, 0]})

    assert qrelay.read_qrels(frame).grades == {"7": {"a": 1, "b": 0}}
