"""Every URL of the site, through all of Django but no socket. What a request writes is undone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.test.client import MULTIPART_CONTENT
from django.urls import get_resolver, reverse
from django.utils import timezone

from benchmarks.sweep.scene import Scene
from benchmarks.sweep.stopwatch import Outcome, Rows, Stopwatch
from evaluation.exports.formats import EXPORTS
from judging.accounts.credentials import issue_link, issue_token
from judging.accounts.owners import owner_account, owner_link
from judging.desk.outboxes import outbox_owner
from judging.jobs.background import QUEUES
from judging.models import Campaign, Credential, Worker
from judging.selection.topic_subsets import RULES
from tests.support.urls import every_url, undone

HOST = {"Host": "127.0.0.1"}
UNTIMED = {
    "sso": "waits for the provider",
    "sso-return": "waits for the provider",
    "api:api-root": "serves nothing",
    **dict.fromkeys(
        ("confirm-import", "cancel-import", "change-file", "api:cancel"), "needs a staged import"
    ),
    **dict.fromkeys(
        ("restore-import", "restore-run", "api:restore", "api:restore_run"), "needs a withdrawal"
    ),
}


class Visit(NamedTuple):
    visitor: str = "organiser"
    # Either makes it a POST.
    form: dict[str, Any] | None = None
    json: dict[str, Any] | None = None
    # Fields of the campaign, without which the page would have nothing to do.
    given: dict[str, Any] | None = None
    parameters: dict[str, Any] | None = None
    has_workers: bool = False


class UnservedError(Exception):
    pass


def time_requests(watch: Stopwatch, scene: Scene, *, of_api: bool) -> Rows:
    clients = scripts(scene) if of_api else browsers(scene)
    special = calls(scene) if of_api else visits(scene)
    for name, parameters in every_url(get_resolver()):
        if name.startswith("api:") != of_api:
            continue
        variants = {key: visit for key, visit in special.items() if key.split(",")[0] == name}
        for label, visit in (variants or {name: Visit()}).items():
            address = address_of(scene, name, parameters, visit)
            outcome = UNTIMED.get(name) or time_visit(watch, clients[visit.visitor], address, visit)
            yield label.removeprefix("api:"), outcome


def time_visit(watch: Stopwatch, client: Client, address: str, visit: Visit) -> Outcome:
    try:
        return watch.best(partial(send, client, address, visit), partial(setting, client, visit))
    except UnservedError as error:
        return f"status {error}"


@contextmanager
def setting(client: Client, visit: Visit) -> Iterator[None]:
    cookies = deepcopy(client.cookies)
    with undone():
        Campaign.objects.update(**visit.given or {})
        for queue in QUEUES if visit.has_workers else ():
            Worker(queue, seen_at=timezone.now()).save()
        yield
    client.cookies = cookies


def send(client: Client, address: str, visit: Visit) -> None:
    if visit.json is not None:
        response = client.post(address, visit.json, "application/json")
    elif visit.form is not None:
        form = {name: value() if callable(value) else value for name, value in visit.form.items()}
        response = client.post(address, form, MULTIPART_CONTENT)
    else:
        response = client.get(address)
    response.getvalue()
    is_turned_away = response.get("Location") == reverse("sign-in") and "sign-out" not in address
    if response.status_code >= 400 or is_turned_away:
        raise UnservedError(response.status_code)


def address_of(scene: Scene, name: str, parameters: tuple[str, ...], visit: Visit) -> str:
    opinion = scene.second_opinion
    values = {
        "campaign_id": scene.campaign.pk,
        "person_id": scene.assignment.assessor_id,
        "assignment_id": scene.assignment.pk,
        "topic_id": opinion.topic_id,
        "token_id": issued_token(scene),
        "import_id": scene.campaign.imports.earliest("pk").pk,
        "upload_id": scene.campaign.imports.earliest("pk").uploads.earliest("pk").pk,
        "position": 0,
        "number": 1,
        "name": "estimates",
    } | (visit.parameters or {})
    path = reverse(name, kwargs={key: values[key] for key in parameters})
    queries = {
        "adjudicate": f"?document={opinion.document}",
        "api:withdraw": f"?file={values['upload_id']}",
        "api:list_unlabelled": f"?topic={opinion.topic.key}",
    }
    return path + queries.get(name, "")


def issued_token(scene: Scene) -> int:
    tokens = Credential.objects.tokens().filter(member=scene.organiser)
    if not tokens.exists():
        issue_token(scene.organiser, "spare")
    return tokens.earliest("pk").pk


def people(scene: Scene) -> dict[str, Any]:
    assessor = scene.assignment.assessor
    return {"organiser": scene.organiser, "assessor": assessor, "newcomer": scene.newcomer}


def browsers(scene: Scene) -> dict[str, Client]:
    links = {name: issue_link(member) for name, member in people(scene).items()}
    clients = {name: Client(headers=HOST) for name in (*links, "owner", "stranger")}
    for name, link in (links | {"owner": owner_link()}).items():
        clients[name].post(reverse("join"), {"link": link})
    return clients


def scripts(scene: Scene) -> dict[str, Client]:
    return {
        name: Client(headers=HOST | {"Authorization": f"Bearer {issue_token(holder, 'sweep')}"})
        for name, holder in (people(scene) | {"owner": owner_account()}).items()
    }


def visits(scene: Scene) -> dict[str, Visit]:
    """Any other page is an organiser's GET."""
    assignment, link = scene.assignment, {"link": issue_link(scene.newcomer)}
    entry = answer(scene) | {"assignment": assignment.pk}
    sync = {"owner": outbox_owner(assignment.assessor), "assignment": assignment.pk}
    new_topic = {"owner": outbox_owner(scene.newcomer), "wants_topic": True}
    subtopic = {"assignment": assignment.pk, "text": "Prices"}
    develops, assessor = {"develops_topics": True}, {"assessor": assignment.assessor_id}
    buttons = "sign-out revoke-token new-link promote demote revoke remove release-topic"
    buttons += " reinstate missing-links leave-assessor-link"
    return dict.fromkeys(buttons.split(), Visit(form={})) | {
        "health": Visit("stranger", has_workers=True),
        "new-campaign": Visit("owner"),
        "join": Visit("stranger", form=link),
        "greeting": Visit("stranger", form=link),
        "desk": Visit("assessor"),
        "desk-sync, a judgment": Visit("assessor", json=sync | {"entries": [entry]}),
        "desk-sync, a new topic": Visit("newcomer", json=new_topic),
        "desk-subtopics": Visit("assessor", form=subtopic, given={"kind": "diversity"}),
        "choose-query": Visit("newcomer", given=develops),
        "write-topic": Visit("assessor", given=develops),
        "give-back-query": Visit("assessor", form={}, given=develops),
        "delete-campaign": Visit(form={"name": scene.campaign.name}),
        "undelete-campaign": Visit(form={}, given={"deleted_at": timezone.now()}),
        "withdraw-run": Visit(form={"run": scene.campaign.runs.earliest("row").name}),
        "top-up": Visit(form={"judgments": 100}),
        "cutoff": Visit(form={"cutoff": 20}),
        "exclude": Visit(form=assessor),
        "restore": Visit(form=assessor),
        **{f"select, {rule}": Visit(form={"count": 5, "rule": rule}) for rule in RULES},
        **{
            f"export, {name}": Visit(parameters={"name": name})
            for name, export in EXPORTS.items()
            if not export.explain_unavailable(scene.campaign)
        },
    }


def calls(scene: Scene) -> dict[str, Visit]:
    topic, run = scene.assignment.topic, scene.inputs.late_run
    labels = {"topic": topic.key, "labels": dict.fromkeys(topic.pool.documents[:50], 1.0)}
    upload: Callable[[], object] = partial(SimpleUploadedFile, run.name, run.read_bytes())
    return {
        "api:create_draft": Visit("owner", json={"name": "another"}),
        "api:upload_files": Visit(form={"runs": upload}),
        "api:withdraw": Visit(json={}),
        "api:withdraw_run": Visit(json={"name": scene.campaign.runs.earliest("row").name}),
        "api:take_next_document": Visit("newcomer", json={}),
        "api:submit_judgment": Visit("assessor", json=answer(scene) | {"topic": topic.key}),
        "api:submit_machine_labels": Visit(json=labels),
        "api:export, scores": Visit(parameters={"name": "scores"}),
    }


def answer(scene: Scene) -> dict[str, Any]:
    return {"submission_id": str(uuid4()), "document": scene.document.key, "grade": 1}
