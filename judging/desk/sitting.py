"""All that the browser is told about an assignment. Nothing else may reach an assessor."""

from collections.abc import Collection
from typing import Any

from django.db.models.functions import Left

from judging.desk.outlook import Outlook, look_ahead
from judging.desk.reading import set_for_reading
from judging.desk.worklist import read_own_answers
from judging.models import Assignment, Campaign

GIST_LENGTH = 120
TOPIC_FIELDS = ("key", "query", "reformulation", "description", "narrative", "subtopics")


def describe_sitting(
    assignment: Assignment, have: Collection[str] = (), wanted: Collection[str] = ()
) -> dict[str, Any]:
    """The browser already has the documents in `have`, and asks to see `wanted` again."""
    outlook = look_ahead(assignment)
    assignment = outlook.assignment
    campaign = assignment.topic.campaign
    answers = read_own_answers(assignment)
    again = [key for key in wanted if key in answers or key in assignment.offered]
    return {
        "assignment": assignment.pk,
        "topic": {name: getattr(assignment.topic, name) for name in TOPIC_FIELDS},
        **describe_progress(outlook),
        "fork": outlook.fork,
        "line": outlook.line,
        "answers": [leave_out_role(answer) for answer in answers.values()],
        "documents": read_documents(campaign, {*outlook.documents, *again} - set(have)),
        "gists": {} if have else read_gists(campaign, answers),
    }


def describe_progress(outlook: Outlook) -> dict[str, Any]:
    if outlook.assignment.is_complete:
        return {"state": "finished", "done": outlook.done, "total": outlook.done}
    is_lost = outlook.assignment.ended_at or outlook.assignment.assessor.is_set_aside
    return {"state": "lost" if is_lost else "open", "done": outlook.done, "total": outlook.total}


def leave_out_role(answer: dict[str, Any]) -> dict[str, Any]:
    """Empty fields go too: the answers travel with every reply."""
    return {
        name: value
        for name, value in answer.items()
        if name != "role" and value not in ("", [], None)
    }


def read_documents(campaign: Campaign, keys: Collection[str]) -> list[dict[str, Any]]:
    if not keys:
        return []
    return [
        {
            "key": document.key,
            "title": document.title,
            "html": set_for_reading(document),
            "is_page": document.is_html,
        }
        for document in campaign.documents.filter(key__in=keys)
    ]


def read_gists(campaign: Campaign, keys: Collection[str]) -> dict[str, str]:
    """A few words to know each document by in the history."""
    documents = campaign.documents.filter(key__in=keys)
    rows = documents.values_list("key", "title", "is_html", Left("text", GIST_LENGTH))
    return {key: title or ("" if is_html else start) for key, title, is_html, start in rows}
