"""Every URL, as every kind of visitor. A new URL needs its name in one of the rules below."""

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import get_resolver, reverse

from judging.accounts.credentials import issue_token
from judging.accounts.members import admit, invite
from judging.accounts.owners import owner_account, owner_link
from judging.jobs.background import run_due_jobs
from judging.models import Assignment, Campaign, Credential, Job, Judgment
from tests.support.urls import every_url, undone
from tests.support.visitors import signed_in, with_token

ORGANISERS = {"organiser"}
MEMBERS = ORGANISERS | {"assessor"}
# The owner did not create this campaign.
SIGNED_IN = MEMBERS | {"other assessor", "other organiser", "owner"}
EVERYONE = SIGNED_IN | {"stranger", "removed organiser"}

PAGES = [
    (EVERYONE, "health sign-in sign-out join greeting sso sso-return"),
    (EVERYONE, "api:api-root api:openapi-json api:openapi-view"),
    (SIGNED_IN, "home"),
    ({"owner"}, "new-campaign"),
    (MEMBERS, "account desk desk-sync desk-claim desk-subtopics desk-topics choose-query"),
    (ORGANISERS, "document-layout preview-layout image"),
    ({"assessor"}, "write-topic give-back-query"),
    (ORGANISERS, "settings files import-progress delete-campaign undelete-campaign"),
    (ORGANISERS, "import confirm-import cancel-import discard-import change-file"),
    (ORGANISERS, "withdraw-import restore-import withdraw-run restore-run"),
    (ORGANISERS, "people audit-log tokens revoke-token new-link promote demote revoke remove"),
    (ORGANISERS, "reinstate missing-links leave-assessor-link"),
    (ORGANISERS, "assignments release-topic"),
    (ORGANISERS, "dashboard runs run top-up cutoff topics topic select reliability planning"),
    (ORGANISERS, "freshness cost quality exclude restore cannot-judge"),
    (ORGANISERS, "disagreements adjudicate next-disagreement exports export release"),
]
OPERATIONS = [
    (SIGNED_IN | {"machine judge"}, "api:list_campaigns"),
    ({"owner"}, "api:create_draft"),
    (MEMBERS | {"machine judge"}, "api:show_campaign"),
    (MEMBERS, "api:take_next_document api:submit_judgment"),
    (ORGANISERS, "api:upload_files api:show_import api:show_estimates api:export"),
    (ORGANISERS, "api:list_imports api:cancel api:withdraw api:restore"),
    (ORGANISERS, "api:withdraw_run api:restore_run"),
    (ORGANISERS | {"machine judge"}, "api:list_topics api:list_unlabelled"),
    (ORGANISERS | {"machine judge"}, "api:submit_machine_labels api:show_image"),
]


def by_name(rules):
    return {name: allowed for allowed, names in rules for name in names.split()}


class World:
    """A campaign with one of everything, a second one, and people of both."""

    def __init__(self, make_campaign, judge):
        self.campaign, self.other = make_campaign("ours"), make_campaign("other")
        people = {
            "organiser": (self.campaign, "organiser"),
            "assessor": (self.campaign, "assessor"),
            "removed organiser": (self.campaign, "organiser"),
            "other organiser": (self.other, "organiser"),
            "other assessor": (self.other, "assessor"),
        }
        self.browsers = {"stranger": Client(), "owner": signed_in(owner_link())}
        tokens = {"owner": issue_token(owner_account(), "test")}
        for name, (campaign, role) in people.items():
            self.browsers[name] = signed_in(invite(campaign, name, role))
            tokens[name] = issue_token(admit(campaign, name), "test")
        tokens["machine judge"] = issue_token(admit(self.campaign, "organiser"), "test", True)
        self.scripts = {name: with_token(token) for name, token in tokens.items()}
        # The API takes no cookie, so it needs no defence against forged requests.
        self.scripts |= {"stranger": Client(), "organiser's browser": self.browsers["organiser"]}
        self.campaign.members.filter(name="removed organiser").update(is_removed=True)

        self.assessor = admit(self.campaign, "assessor")
        judge(self.assessor, 3)
        self.browsers["organiser"].post(reverse("exports", args=[self.campaign.pk]))
        run_due_jobs()
        assert list(Job.objects.pending().values_list("task", "error")) == []
        self.judgment = Judgment.objects.first()
        self.ids = {
            "person_id": self.assessor.pk,
            "token_id": self.assessor.credentials.tokens().get().pk,
            "topic_id": self.judgment.topic_id,
            "assignment_id": self.assessor.assignments.get().pk,
            "import_id": self.campaign.imports.get().pk,
            "upload_id": self.campaign.imports.get().uploads.first().pk,
            "number": 1,
            "digest": self.campaign.images.create(digest="0", content=b"").digest,
        }
        self.parameters = dict(every_url(get_resolver()))

    def address(self, name, campaign):
        common = {"position": 0, "name": "estimates" if name == "freshness" else "qrels"}
        values = self.ids | common | {"campaign_id": campaign.pk}
        path = reverse(name, kwargs={key: values[key] for key in self.parameters[name]})
        return f"{path}?document={self.judgment.document}&topic={self.judgment.topic.key}"

    def state(self):
        ours = {"topic__campaign": self.campaign}
        tables = [
            Campaign.objects.filter(pk=self.campaign.pk),
            self.campaign.members,
            self.campaign.topics,
            self.campaign.audit_entries,
            Assignment.objects.filter(**ours),
            Judgment.objects.filter(**ours),
            Credential.objects.filter(member__campaign=self.campaign),
        ]
        return [list(rows.order_by("pk").values()) for rows in tables]


@pytest.fixture
def world(make_campaign, judge):
    yield World(make_campaign, judge)
    # The count of wrong tokens.
    cache.clear()


def is_refusal(response):
    is_sent_to_sign_in = response.get("Location") == reverse("sign-in")
    return is_sent_to_sign_in or response.status_code in (401, 403, 404, 405)


def gets_in(client, address, methods):
    """Whether any method is served. One that is refused must have written nothing."""
    served = False
    for method in methods:
        with undone(), CaptureQueriesContext(connection) as queries:
            response = client.generic(method, address)
        if is_refusal(response):
            writes = [query["sql"] for query in queries if not query["sql"].startswith("SELECT")]
            assert [sql for sql in writes if "used_at" not in sql] == [], address
        served |= not is_refusal(response)
    return served


def test_every_url_has_one_rule():
    names = [name for name, _ in every_url(get_resolver())]

    assert sorted(names) == sorted(by_name(PAGES) | by_name(OPERATIONS))


def test_each_page_admits_those_that_its_rule_names_and_no_others(world):
    for name, allowed in by_name(PAGES).items():
        if allowed == EVERYONE:
            continue
        with undone():
            if name == "undelete-campaign":
                Campaign.objects.update(deleted_at=world.campaign.created_at)
            address = world.address(name, world.campaign)
            admitted = {
                visitor
                for visitor, browser in world.browsers.items()
                if gets_in(browser, address, ["GET", "POST"])
            }
        assert admitted == allowed, name


def test_each_operation_admits_those_that_its_rule_names_and_no_others(world):
    for name, allowed in by_name(OPERATIONS).items():
        address = world.address(name, world.campaign)
        # These two share an address.
        only = {"api:list_campaigns": ["GET"], "api:create_draft": ["POST"]}
        admitted = {
            visitor
            for visitor, script in world.scripts.items()
            if gets_in(script, address, only.get(name, ["GET", "POST"]))
        }
        assert admitted == allowed, name


def test_our_ids_are_worth_nothing_in_another_campaign(world):
    ids = world.ids
    form = {"assessor": ids["person_id"], "topic": ids["topic_id"], "topics": "1", "grade": 3}
    form |= {"assignment": ids["assignment_id"], "answer": world.judgment.pk}
    world.scripts["other organiser"].get("/api/campaigns")
    before = world.state()

    for name, parameters in world.parameters.items():
        if "campaign_id" not in parameters:
            continue
        visitor = (world.scripts if name.startswith("api:") else world.browsers)["other organiser"]
        address = world.address(name, world.other)
        with undone():
            responses = [visitor.get(address), visitor.post(address, form)]
            assert world.state() == before, name
        if ids.keys() & parameters:
            assert all(response.status_code in (302, 404, 405) for response in responses), name
