"""The desk of diversity campaigns, of sessions and of bare queries, and with nothing to do."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk, judging_site, serious_violations


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with judging_site(tmp_path_factory.mktemp("kinds"), assessors=12, strategy="depth") as site:
        yield site


def set_campaign(site, kind="adhoc", develops_topics=False, status="open"):
    sql = "UPDATE judging_campaign SET kind = ?, develops_topics = ?, status = ?"
    site.query(sql, kind, develops_topics, status)


def test_subtopics_are_ticked_by_key_and_can_be_added(site, page):
    set_campaign(site, "diversity")
    subtopics = [{"id": "1", "text": "History"}, {"id": "2", "text": "Prices"}]
    site.query("UPDATE judging_topic SET subtopics = ?", json.dumps(subtopics))
    desk = Desk(site, page).sign_in().start()

    desk.press("a", "b", "a", "0")
    expect(page.locator("#nudge")).to_contain_text("needs a higher grade")
    assert serious_violations(page) == []
    desk.grade(2, 0)
    desk.press("+")
    page.keyboard.type("Opening hours")
    desk.press("Enter")
    expect(page.get_by_label("Opening hours")).to_be_checked()
    desk.press("a", "1")

    saved = desk.saved("grade, judgment.subtopics")
    assert [(grade, json.loads(ids)) for grade, ids in saved] == [
        (2, ["2"]),
        (0, []),
        (1, ["1", "3"]),
    ]


def test_a_session_takes_a_grade_for_each_query(site, page):
    set_campaign(site, "session")
    site.query("UPDATE judging_topic SET reformulation = 'all of it'")
    desk = Desk(site, page).sign_in().start()
    first = desk.document
    expect(page.get_by_text("all of it")).to_be_visible()

    desk.press("3", "u", "1")
    desk.expect_document(first)
    page.wait_for_function("() => !document.getAnimations().length")
    assert serious_violations(page) == []
    desk.press("2")
    second = desk.document
    desk.press("0", "0")

    assert desk.saved("document, first_query_grade, grade") == [(first, 1, 2), (second, 0, 0)]


def test_an_assessor_chooses_a_query_and_writes_its_topic(site, page):
    set_campaign(site, develops_topics=True)
    desk = Desk(site, page).sign_in()
    page.click("[data-start]")
    page.wait_for_url("**/choose/")
    expect(page.locator("[data-start]")).to_have_count(10)
    assert serious_violations(page) == []

    with page.expect_navigation():
        desk.press("r")
    desk.press("4")
    page.get_by_label("Description").fill("Which mills still work?")
    page.get_by_label("Narrative").fill("Ruins do not count.")
    desk.start()

    expect(page.get_by_text("Ruins do not count.")).to_be_visible()
    assert desk.grade(1) == desk.saved()
    timed = site.query("SELECT step FROM judging_overhead WHERE active_seconds > 0 ORDER BY id")
    assert [step for (step,) in timed] == ["refresh", "view", "refresh", "last_view", "topic"]


def test_a_topic_opens_by_itself_once_it_is_ready(site, page):
    set_campaign(site)
    desk = Desk(site, page).sign_in()
    site.query("UPDATE judging_job SET held_until = '2999-01-01'")
    site.query("DELETE FROM judging_queue")

    page.click("[data-start]")
    expect(page.get_by_role("heading", name="Getting a topic ready")).to_be_visible()
    site.query("UPDATE judging_job SET held_until = '2000-01-01'")

    expect(desk.paper).to_be_visible()


def test_a_paused_campaign_says_so_and_offers_no_start(site, page):
    set_campaign(site, status="paused")

    Desk(site, page).sign_in()

    expect(page.get_by_role("heading", name="The campaign is paused")).to_be_visible()
    expect(page.locator("[data-start]")).to_have_count(0)
