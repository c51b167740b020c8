"""The roles that the columns of runs and of judgments can have, and their usual names."""

from qrelay.formats.io.fields import DOCUMENT, TOPIC
from qrelay.formats.io.mapping import Schema

_PAIR = {
    "topic": f"{TOPIC} topic query querytext",
    "document": f"{DOCUMENT} passage productid itemid sku asin id",
}
RUN_SCHEMA = Schema(
    "--run-fields",
    {
        **_PAIR,
        "rank": "rank position pos",
        "score": "score sim similarity rsv relevancescore",
        "tag": "tag runtag runid runname run system systemname name",
    },
    required=("topic", "document", "score"),
)
QRELS_SCHEMA = Schema(
    "--qrels-fields",
    {
        **_PAIR,
        "grade": (
            "grade relevance rel label rating judgment judgement relevancegrade escilabel grade1 "
            "score"
        ),
        "second_grade": "grade2 secondgrade",
        "subtopic": "subtopic subtopicid intent",
        "round": "round judgmentround judginground",
        # TREC's column 2, which may hold subtopics, rounds or nothing of use.
        "iteration": "iteration iter",
        "method": "method",
        "stratum": "stratum strata",
        "probability": "probability pi prob iprob inclusionprobability",
        "min_grade": "mingrade",
        "target": "target",
        "progress": "progress",
    },
    required=("topic", "document", "grade"),
)
