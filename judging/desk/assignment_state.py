"""All that the browser is told about an assignment. Nothing else may reach an assessor."""

from collections.abc import Collection
from operator import attrgetter
from typing import Any

from django.db.models.functions import Left

from judging.assignments.assignment_log import AssignmentLog, Remarks
from judging.desk.prefetch import Prefetch
from judging.desk.rendering import render_document
from judging.log.current import LogEntry
from judging.models import Campaign, Document

GIST_LENGTH = 120
# Documents that are not needed at once wait for a later reply when this one has so much text.
REPLY_LENGTH = 60_000
ANSWER_FIELDS = ("document", "answer", "grade", "first_query_grade", "subtopics")
read_answer = attrgetter(*ANSWER_FIELDS)
TOPIC_FIELDS = ("key", "query", "reformulation", "description", "narrative", "subtopics")


def describe_sitting(
    log: AssignmentLog, outlook: Prefetch, have: Collection[str] = (), wanted: Collection[str] = ()
) -> dict[str, Any]:
    """The browser already has the documents in `have`, and asks to see `wanted` again."""
    campaign = log.topic.campaign
    urgent = {*outlook.nearest, *filter(log.was_given, wanted)}.difference(have)
    later = [key for key in outlook.documents if key not in urgent and key not in have]
    return {
        "assignment": log.assignment.pk,
        "topic": {name: getattr(log.topic, name) for name in TOPIC_FIELDS}
        | {"subtopics": list(map(vars, log.topic.subtopics))},
        **describe_progress(outlook),
        "fork": outlook.fork,
        "line": outlook.line,
        "answers": [describe_answer(*answer) for answer in log.own.values()],
        "documents": read_documents(campaign, urgent, later),
        "gists": {} if have else read_gists(campaign, log.own),
    }


def describe_progress(outlook: Prefetch) -> dict[str, Any]:
    if outlook.assignment.is_complete:
        return {"state": "finished", "done": outlook.done, "total": outlook.done}
    is_lost = outlook.assignment.ended_at or outlook.assignment.assessor.is_excluded
    return {"state": "lost" if is_lost else "open", "done": outlook.done, "total": outlook.total}


def describe_answer(entry: LogEntry, remarks: Remarks) -> dict[str, Any]:
    """Never its role. Empty fields are left out too, as the answers travel with every reply."""
    fields = zip(ANSWER_FIELDS + Remarks._fields, read_answer(entry) + remarks, strict=True)
    return {name: value for name, value in fields if value or value == 0}


def read_documents(campaign: Campaign, urgent: set[str], later: list[str]) -> list[dict[str, Any]]:
    stored = {found.key: found for found in campaign.documents.filter(key__in=[*urgent, *later])}
    described, length = [], 0
    for key in [*sorted(urgent), *later]:
        length += len(stored[key].text)
        if key in urgent or length <= REPLY_LENGTH:
            described.append(describe_document(stored[key]))
    return described


def describe_document(document: Document) -> dict[str, Any]:
    return {
        "key": document.key,
        "title": document.title,
        "html": render_document(document),
        "is_page": document.is_html,
    }


def read_gists(campaign: Campaign, keys: Collection[str]) -> dict[str, str]:
    """A few words to know each document by in the history."""
    documents = campaign.documents.filter(key__in=keys)
    rows = documents.values_list("key", "title", "is_html", Left("text", GIST_LENGTH))
    return {key: title or ("" if is_html else start) for key, title, is_html, start in rows}
