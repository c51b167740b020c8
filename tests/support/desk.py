"""The desk in a browser, as an assessor uses it."""

import re
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.assessors import invite_many
from tests.support.site import Site
from tests.support.track import write_track

TARGET = 6

expect.set_options(timeout=30_000)


@contextmanager
def judging_site(folder, assessors=20, strategy="mtc", **environment):
    """Run a site with one campaign, and a topic and a link for each of several tests."""
    track = write_track(folder / "track", topics=2 * assessors, documents=20, depth=15)
    with Site(folder / "site", **environment) as site:
        site.run("create", "trial", *track.arguments, "--strategy", strategy, "--budget", TARGET)
        site.links = invite_many(site, "trial", assessors)
        yield site.start_with_worker()


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


class Desk:
    """A page object for one assessor's desk."""

    def __init__(self, site, page, link=None):
        self.site, self.page, self.link = site, page, link or site.links.pop()
        self.article = page.locator("[data-document]")
        self.campaign, self.errors = 1, []
        page.on("pageerror", lambda error: self.errors.append(error))

    def sign_in(self):
        self.page.goto(self.link)
        # The greeting moves the button.
        self.page.get_by_role("heading", name="Welcome,").wait_for()
        self.page.click("[data-start]")
        self.page.wait_for_url("**/desk/**")
        self.campaign = int(re.search(r"/campaigns/(\d+)/", self.page.url)[1])
        return self

    def start(self):
        self.page.click("[data-start]")
        self.topic = self.article.get_attribute("data-topic")
        return self

    @property
    def document(self):
        return self.article.get_attribute("data-document")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def grade(self, *grades):
        """Press each grade, and return the pairs of document and grade."""
        given = []
        for grade in grades:
            given.append((self.document, grade))
            self.press(str(grade))
        return given

    def rewrite(self, query, text, is_html=False):
        """Replace the topic's query and the shown document's text."""
        self.site.query("UPDATE judging_topic SET query = ? WHERE key = ?", query, self.topic)
        self.site.query(
            "UPDATE judging_document SET title = '', text = ?, is_html = ? WHERE key = ?",
            *(text, is_html, self.document),
        )
        self.reload()

    def reload(self):
        self.page.reload()
        self.article.wait_for()

    def expect_document(self, document):
        expect(self.article).to_have_attribute("data-document", document)

    def expect_state(self, state):
        expect(self.page.locator("#saving")).to_have_attribute("data-state", state)

    def log(self, columns="document, grade"):
        return self.site.query(
            f"SELECT {columns} FROM judging_judgment AS judgment JOIN judging_topic AS topic "
            "ON topic.id = topic_id WHERE topic.campaign_id = ? AND topic.key = ? "
            "ORDER BY judgment.id",
            *(self.campaign, self.topic),
        )

    def saved(self, columns="document, grade"):
        """Wait until the outbox is empty, and return the topic's log."""
        self.expect_state("saved")
        assert not self.errors
        return self.log(columns)
