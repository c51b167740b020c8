"""A report page that updates while an organiser is using it."""

import pytest
from playwright.sync_api import expect

from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory, track, new_environment):
    with Site(tmp_path_factory.mktemp("live"), **new_environment()) as site:
        site.run("create", "trial", *track.arguments, "--qrels", track.qrels, "--budget", 8)
        yield site.start_with_worker()


@pytest.fixture(scope="module")
def page(site, browser):
    with browser.new_context(viewport={"width": 380, "height": 700}) as context:
        page = context.new_page()
        page.goto(site.link("trial", "olive", organiser=True))
        page.click("[data-start]")
        page.wait_for_url("**/campaigns/1/")
        yield page


def open_report(site, page, path):
    page.goto(f"{site.url}/campaigns/1/{path}")
    expect(page.get_by_text("Up to date")).to_be_visible(timeout=60_000)


def test_an_update_keeps_the_scroll_position_and_the_focus(site, page):
    open_report(site, page, "runs/")
    table = page.locator("#table-scores")
    link = table.get_by_role("link", name="r2")
    link.focus()
    table.evaluate("table => table.scrollLeft = 60")
    old_table, position = table.element_handle(), table.bounding_box()

    site.query("INSERT INTO judging_change (campaign_id) VALUES (1)")
    old_table.wait_for_element_state("hidden", timeout=60_000)

    expect(link).to_be_focused()
    assert table.evaluate("table => table.scrollLeft") == 60
    assert table.bounding_box() == pytest.approx(position, abs=1)


def test_find_keeps_the_order_and_show_keeps_the_measure(site, page):
    open_report(site, page, "topics/?order=hardest&search=mills&table=topics&page=2")
    page.get_by_role("searchbox").fill("kelp")
    page.get_by_role("button", name="Find").click()
    expect(page).to_have_url(f"{site.url}/campaigns/1/topics/?order=hardest&search=kelp")

    open_report(site, page, "runs/0/?measure=P@10&topic=1")
    page.get_by_label("Topic", exact=True).fill("2")
    page.get_by_role("button", name="Show").click()
    page.wait_for_url("**topic=2*")
    expect(page.get_by_label("Measure").locator("[aria-current=true]")).to_have_text("P@10")


def test_a_page_says_when_it_cannot_be_updated(site, page):
    open_report(site, page, "")
    status = page.locator("#freshness")

    site.kill()
    expect(status).to_contain_text("The server does not answer", timeout=30_000)
    expect(status).not_to_contain_text("Up to date")
    site.start()
    expect(status).to_contain_text("Up to date", timeout=60_000)

    site.query("UPDATE judging_member SET role = 'assessor'")
    expect(status).to_contain_text("no longer have access", timeout=30_000)
    expect(page.get_by_role("heading", level=1)).to_have_text("trial")
