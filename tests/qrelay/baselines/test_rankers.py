import math
from collections import Counter

import bm25s
import numpy as np
import pytest
import Stemmer

from qrelay.baselines import index as indexing
from qrelay.baselines.index import build_index
from qrelay.baselines.rankers import BM25, RANKERS, Dirichlet, JelinekMercer, TfIdf, search
from qrelay.baselines.terms import ENGLISH_STOP_WORDS, Analyser
from qrelay.errors import InputError
from qrelay.formats import read_documents, read_topics

CORPUS = {
    "a": "wing wing flow heat",
    "b": "flow shock shock shock plate tube",
    "c": "wing",
    "d": "heat tube",
    "e": "",
}
QUERY = "wing flow wing"


def find(ranker, query=QUERY, corpus=CORPUS, **options):
    return search(build_index(corpus.items(), [query]), ranker, query, **options)


def assert_same_as_bm25s(corpus, queries):
    def tokenise(texts):
        return bm25s.tokenize(
            list(texts),
            token_pattern=r"[^\W_]+",
            stopwords=list(ENGLISH_STOP_WORDS),
            stemmer=Stemmer.Stemmer("english"),
            return_ids=False,
            show_progress=False,
        )

    peer = bm25s.BM25(k1=1.2, b=0.75, method="lucene", dtype="float64")
    peer.index(tokenise(corpus.values()), show_progress=False)
    index = build_index(corpus.items(), queries)
    for query, terms in zip(queries, tokenise(queries), strict=True):
        ours = search(index, BM25(), query, len(corpus))
        scores = [ours.get(document, 0) for document in corpus]
        np.testing.assert_allclose(scores, peer.get_scores(terms), atol=1e-6)


def test_bm25_equals_bm25s():
    assert_same_as_bm25s(CORPUS, [QUERY, "the shocks of tubes"])


def test_bm25_equals_bm25s_on_cranfield(collections):
    documents = read_documents([collections / "cranfield/docs.jsonl.gz"])
    topics = read_topics(collections / "cranfield/topics.tsv")

    assert_same_as_bm25s({d.id: d.shown_text for d in documents}, [t.query for t in topics])


@pytest.mark.parametrize(
    ("ranker", "probability"),
    [
        (JelinekMercer(0.4), lambda count, length, share: 0.6 * count / length + 0.4 * share),
        (Dirichlet(5), lambda count, length, share: (count + 5 * share) / (length + 5)),
    ],
)
def test_query_likelihood_is_the_textbook_formula_less_a_constant(ranker, probability):
    everything = " ".join(CORPUS.values()).split()

    def log_likelihood(words):
        return sum(
            math.log(probability(words.count(term), len(words), everything.count(term) / 13))
            for term in QUERY.split()
        )

    gaps = [score - log_likelihood(CORPUS[name].split()) for name, score in find(ranker).items()]

    assert gaps == pytest.approx([gaps[0]] * 3, abs=1e-5)


def test_tf_idf_divides_by_the_norm_of_all_a_documents_terms():
    weights = {term: 1 + math.log(n) for term, n in Counter(CORPUS["b"].split()).items()}

    assert find(TfIdf())["b"] == pytest.approx(
        math.log(5 / 2) / math.hypot(*weights.values()), 1e-5
    )


def test_a_tie_at_the_cut_keeps_the_larger_ids_as_trec_eval_orders_them():
    corpus = dict.fromkeys(["10", "9", "2", "30"], "wing")

    assert list(find(BM25(), "wing", corpus, depth=2)) == ["9", "30"]


@pytest.mark.parametrize("ranker", RANKERS.values())
@pytest.mark.parametrize("query", ["", "the of", "zeppelin"])
def test_a_query_with_no_known_term_finds_nothing(ranker, query):
    assert find(ranker(), query) == {}


def test_scores_do_not_depend_on_how_the_corpus_is_batched(monkeypatch):
    whole = find(TfIdf())
    monkeypatch.setattr(indexing, "BATCH_SIZE", 2)

    assert find(TfIdf()) == whole


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("english", "The Running_dogs' ﬁles", ["run", "dog", "file"]),
        ("german", "Die HÄUSER", ["die", "haus"]),
        (None, "The dogs", ["the", "dogs"]),
        (None, "検索abc हिन्दी", ["検", "索", "abc", "हिन्दी"]),
    ],
)
def test_text_becomes_terms(language, text, terms):
    assert Analyser(language).terms(text) == terms


def test_a_corpus_past_the_limit_is_refused_without_being_read_to_its_end(monkeypatch):
    monkeypatch.setattr(indexing, "MAX_DOCUMENTS", 1000)
    texts = ((str(number), "wing") for number in range(10**9))

    with pytest.raises(InputError, match="over 1,000 documents"):
        build_index(texts, [QUERY])


def test_a_repeated_document_is_refused():
    with pytest.raises(InputError, match="document 'a' 2 times"):
        build_index([("a", "wing"), ("b", "wing"), ("a", "flow")], [QUERY])
