"""The names that columns and JSON fields go by."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

Roles = Mapping[str, str]
_PUNCTUATION = re.compile(r"[\W_]")

# Each role's names, the most telling first, in lower case and without punctuation.
TOPIC = "qid queryid topicid topicno topicnumber queryno querynumber questionid topicnum"
DOCUMENT = "docno docid documentid corpusid passageid pid did documentno document doc"
RUN_ROLES = {
    "topic": f"{TOPIC} topic query querytext",
    "document": f"{DOCUMENT} passage id",
    "rank": "rank position pos",
    "score": "score sim similarity rsv relevancescore",
    "tag": "tag runtag runid runname run system systemname name",
}
QRELS_ROLES = {
    "topic": RUN_ROLES["topic"],
    "document": RUN_ROLES["document"],
    "grade": "grade relevance rel label rating judgment judgement relevancegrade grade1 score",
    "second_grade": "grade2 secondgrade",
    "subtopic": "subtopic subtopicid intent iteration iter",
    "method": "method",
    "stratum": "stratum strata",
    "probability": "probability pi prob inclusionprobability",
}
TOPIC_ROLES = {
    "id": f"{TOPIC} id number num no nr",
    "query": "query querytext query1 firstquery title text question content contents keywords",
    "description": "description desc informationneed",
    "narrative": "narrative narr",
    "reformulation": "reformulation query2 secondquery",
}
DOCUMENT_ROLES = {
    "id": "docno docid documentid corpusid passageid pid id",
    "title": "title headline",
    "text": "text contents content body passage segment abstract document doc",
    "html": "html",
}


def find_roles(names: Iterable[str], roles: Roles) -> Mapping[str, int]:
    """Which of these names plays each role."""
    return _find_roles(tuple(names), tuple(roles.items()))


# Every record of a JSON file asks the same question.
@lru_cache(maxsize=64)
def _find_roles(names: tuple[str, ...], roles: tuple[tuple[str, str], ...]) -> Mapping[str, int]:
    plain = [_PUNCTUATION.sub("", name.lower()) for name in names]
    found = {
        role: next((plain.index(name) for name in known.split() if name in plain), None)
        for role, known in roles
    }
    return {role: place for role, place in found.items() if place is not None}
