import os
from pathlib import Path
from uuid import uuid4

import pytest
from django.contrib.auth.models import User

from judging.desk.replay import replay_grades
from judging.imports.immediate import import_now
from judging.jobs.background import run_due_jobs
from judging.models import Campaign
from qrelay_site.operations.startup import load_site
from tests.support.site import Site
from tests.support.stacks import DEFAULT_STACK, launch_browser, running_services
from tests.support.track import write_track

load_site()

SLOW_FOLDERS = {"browser", "operations", "stored"}


def pytest_collection_modifyitems(items):
    """Start the slow modules first, so that the workers finish together."""
    items.sort(key=lambda item: SLOW_FOLDERS.isdisjoint(item.nodeid.split("/")))


@pytest.fixture(scope="session")
def collections():
    if not os.environ.get("QRELAY_COLLECTIONS"):
        pytest.skip("QRELAY_COLLECTIONS is not set")
    return Path(os.environ["QRELAY_COLLECTIONS"]).resolve()


@pytest.fixture(scope="session")
def track(tmp_path_factory):
    return write_track(tmp_path_factory.mktemp("track"))


@pytest.fixture(scope="module")
def stack(request):
    return getattr(request, "param", DEFAULT_STACK)


@pytest.fixture(scope="module")
def new_environment(stack):
    """Gives the variables that put a new site on the stack's services."""
    with running_services(stack) as new_environment:
        yield new_environment


@pytest.fixture
def site(tmp_path, new_environment):
    """A running `qrelay serve`, with no campaign yet."""
    with Site(tmp_path / "site", **new_environment()) as site:
        yield site.start_with_worker()


@pytest.fixture(scope="module")
def browser(stack):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, launch_browser(playwright, stack.browser) as browser:
        yield browser


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture
def make_campaign(db, track):
    """An open campaign, with its first picks made. Takes any of a campaign's fields."""

    def make(name="trial", *, track=track, files=(), skip_missing=False, **fields):
        fields = {"strategy": "depth", "targets": [8], "seed": 7} | fields
        campaign = Campaign.objects.create(name=name, **fields)
        batch = import_now(campaign, track.files | dict(files), skip_missing=skip_missing)
        assert batch.status == "done", batch.error
        run_due_jobs(queue="picks")
        campaign.refresh_from_db()
        return campaign

    return make


@pytest.fixture
def campaign(make_campaign):
    return make_campaign()


@pytest.fixture
def add_member(db):
    """A member with an account, for `client.force_login(member.user)`."""

    def add(campaign, name="assessor", **fields):
        user = User.objects.create(username=uuid4().hex)
        return campaign.members.create(name=name, user=user, **fields)

    return add


@pytest.fixture
def judge(track):
    """Judge `count` documents, or all, with the track's grades. Returns how many it did."""
    return lambda member, count=None, grades=track.grades: replay_grades(member, grades, count)
