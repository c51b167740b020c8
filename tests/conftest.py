import os
import shutil
from pathlib import Path

import pytest

from qrelay_site.startup import load_site
from tests.support.site import Site
from tests.support.track import write_track

load_site()


@pytest.fixture(scope="session")
def collections():
    if not os.environ.get("QRELAY_COLLECTIONS"):
        pytest.skip("QRELAY_COLLECTIONS is not set")
    return Path(os.environ["QRELAY_COLLECTIONS"]).resolve()


@pytest.fixture(scope="session")
def track(tmp_path_factory):
    return write_track(tmp_path_factory.mktemp("track"))


@pytest.fixture
def site(tmp_path):
    """A running `qrelay serve`, with no campaign yet."""
    with Site(tmp_path / "site") as site:
        yield site.start()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    # Where it is not on the PATH, Playwright looks for a Chromium of its own.
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()
