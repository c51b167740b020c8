from contextlib import ExitStack
from uuid import uuid4

import pytest
import pytrec_eval
from django.core.files.uploadedfile import SimpleUploadedFile

from evaluation.results.report import ESTIMATES
from judging.accounts.credentials import issue_token
from judging.accounts.members import admit
from judging.accounts.owners import owner_account
from judging.jobs.background import run_due_jobs
from judging.models import Campaign, Judgment, TopicPool
from qrelay.formats import read_run
from tests.support.visitors import with_token

JSON = "application/json"


@pytest.fixture
def owner(db):
    return with_token(issue_token(owner_account(), "test"))


@pytest.fixture
def organiser(campaign):
    return with_token(issue_token(admit(campaign, "olga", role="organiser"), "test"))


def upload(client, address, files):
    with ExitStack() as stack:
        opened = {
            role: [stack.enter_context(path.open("rb")) for path in paths]
            for role, paths in files.items()
        }
        return client.post(f"{address}/imports", opened)


def outcome(client, address, response):
    assert response.status_code == 202, response.text
    run_due_jobs()
    return client.get(f"{address}/imports/{response.json()['id']}").json()


def answer_to(shown, grade):
    ids = {"topic": shown["topic"]["id"], "document": shown["document"]["id"]}
    return ids | {"grade": grade, "submission_id": uuid4()}


def test_whole_campaign_through_the_api_scores_as_trec_eval_does(owner, track):
    design = {"name": "scripted", "strategy": "depth", "targets": [4], "min_grade": 2}
    address = f"/api/campaigns/{owner.post('/api/campaigns', design, JSON).json()['id']}"
    assert outcome(owner, address, upload(owner, address, track.files))["status"] == "done"

    entered = {}
    while (shown := owner.post(f"{address}/next").json())["document"]:
        topic, document = shown["topic"]["id"], shown["document"]["id"]
        assert shown["document"]["text"].startswith(f"Note {document}\nAll about")
        grade = entered.setdefault(topic, {})[document] = track.grades[topic][document]
        assert owner.post(f"{address}/judgments", answer_to(shown, grade), JSON).status_code == 200
        run_due_jobs(queue="picks")

    assert [len(grades) for grades in entered.values()] == [4] * 6
    assert shown["advice"]
    exported = owner.get(f"{address}/exports/qrels").getvalue().decode()
    assert pytrec_eval.parse_qrel(exported.splitlines()) == entered
    assert not owner.get(f"{address}/estimates").json()["is_current"]
    ESTIMATES.take_snapshot(Campaign.objects.get().pk)
    boards = owner.get(f"{address}/estimates").json()["boards"]
    [runs] = [b["runs"] for b in boards if (b["measure"], b["estimator"]) == ("MAP", "judged")]
    for run in map(read_run, track.runs):
        ranked = {topic: dict(zip(*run.ranking(topic), strict=True)) for topic in entered}
        evaluator = pytrec_eval.RelevanceEvaluator(entered, {"map"}, relevance_level=2)
        total = sum(scores["map"] for scores in evaluator.evaluate(ranked).values())
        assert runs[run.name]["estimate"] == pytest.approx(total / 6)


def test_failed_first_import_names_the_line_and_can_be_mended(owner, track, tmp_path):
    address = f"/api/campaigns/{owner.post('/api/campaigns', {'name': 'x'}, JSON).json()['id']}"
    bad = tmp_path / "bad.txt"
    bad.write_text("1 Q0 D1-0 1 2.0 tag\n1 Q0 D1-1 2 high tag\n")
    assert "topics" in upload(owner, address, {"runs": [bad]}).json()["detail"]

    started = upload(owner, address, track.files | {"runs": [bad]})
    assert "still under way" in upload(owner, address, {"runs": track.runs}).json()["detail"]
    assert "line 2" in outcome(owner, address, started)["error"]

    assert outcome(owner, address, upload(owner, address, {"runs": track.runs}))["status"] == "done"
    assert owner.get(address).json()["status"] == "open"


def test_a_campaign_states_its_measure(owner):
    def create(name, **design):
        return owner.post("/api/campaigns", {"name": name, **design}, JSON)

    assert create("a").json()["measure"] == "AP"
    assert create("b", measure="ndcg@10").json()["measure"] == "nDCG@10"
    refused = create("c", measure="F1")
    assert refused.status_code == 400
    assert "Choose from AP" in refused.json()["detail"]


def test_import_is_mapped_listed_withdrawn_restored_and_cancelled(campaign, organiser):
    address = f"/api/campaigns/{campaign.pk}"

    def send():
        sheet = SimpleUploadedFile("sheet.csv", b"a,b,c\n1,D1-1,2\n")
        given = {"qrels": sheet, "qrels_fields": "topic=a,document=b,grade=c"}
        return organiser.post(f"{address}/imports", given)

    batch = outcome(organiser, address, send())
    [file] = organiser.get(f"{address}/imports").json()[-1]["files"]
    assert (batch["author"], file["summary"]) == ("olga", "1 grade on 1 topic")

    own = f"{address}/imports/{batch['id']}"
    assert organiser.post(f"{own}/withdraw?file={file['id']}").json()["status"] == "withdrawn"
    assert organiser.post(f"{own}/withdraw").status_code == 400
    assert organiser.post(f"{own}/restore").json()["status"] == "done"
    assert "Withdraw it instead" in organiser.post(f"{own}/cancel").json()["detail"]
    cancelled = organiser.post(f"{address}/imports/{send().json()['id']}/cancel")
    assert cancelled.json()["status"] == "cancelled"
    organiser.post(f"{address}/runs/withdraw", {"name": "r0"}, JSON)
    assert campaign.runs.count() == 3


def test_file_under_an_unknown_name_is_refused_not_dropped(organiser, campaign):
    files = {name: SimpleUploadedFile("a.txt", b"1 0 D1-0 1\n") for name in ("qrels", "docs")}

    response = organiser.post(f"/api/campaigns/{campaign.pk}/imports", files)

    assert response.json()["detail"].startswith("docs: this campaign takes only topics, runs")


def test_path_sent_in_place_of_a_file_is_refused_not_dropped(organiser, campaign):
    given = {"qrels": SimpleUploadedFile("a.txt", b"1 0 D1-0 1\n"), "runs": "run.txt"}

    response = organiser.post(f"/api/campaigns/{campaign.pk}/imports", given)

    assert response.json()["detail"].startswith("runs is text, not a file")


def test_resent_judgment_is_stored_once_and_a_bad_one_not_at_all(organiser, campaign):
    address = f"/api/campaigns/{campaign.pk}"
    answer = answer_to(organiser.post(f"{address}/next").json(), 2)

    def send(**changes):
        return organiser.post(f"{address}/judgments", answer | changes, JSON)

    assert send(grade=9).json() == {"detail": "The grade must be from 0 to 3."}
    assert send(grade="two").status_code == 422
    assert send().json() == send().json()
    assert list(Judgment.objects.values_list("grade", flat=True)) == [2]


def test_labels_for_a_document_outside_the_pool_are_refused_whole(organiser, campaign):
    address = f"/api/campaigns/{campaign.pk}"
    [pooled] = organiser.get(f"{address}/unlabelled", {"topic": "001", "count": 1}).json()
    labels = {"topic": "1", "labels": {pooled["id"]: 1, "D2-0": 1}}

    response = organiser.post(f"{address}/machine-labels", labels, JSON)

    assert "lacks D2-0" in response.json()["detail"]
    assert not any(TopicPool.objects.values_list("machine_labels", flat=True))


def test_deleted_campaign_is_gone_from_the_api(organiser, campaign):
    Campaign.objects.update(deleted_at=campaign.created_at)

    assert organiser.get("/api/campaigns").json() == []
    assert organiser.get(f"/api/campaigns/{campaign.pk}").status_code == 404
