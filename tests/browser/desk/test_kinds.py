"""The desk of diversity campaigns, of sessions and of topic development, and with no topic."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect

from qrelay.formats import read_qrels
from tests.support.desk import Desk, judging_site, serious_violations
from tests.support.stacks import on_every_stack
from tests.support.track import write_run, write_track

WITH_SUBTOPICS = "document, grade, CAST(judgment.subtopics AS TEXT)"

pytestmark = on_every_stack


@pytest.fixture(scope="module")
def site(tmp_path_factory, new_environment):
    with judging_site(
        tmp_path_factory.mktemp("kinds"), assessors=12, strategy="depth", **new_environment()
    ) as site:
        yield site


def set_campaign(site, develops_topics=False, status="open", kind="adhoc"):
    fields = "develops_topics = ?, status = ?, kind = ?"
    sql = f"UPDATE judging_campaign SET {fields} WHERE name = 'trial'"
    site.query(sql, develops_topics, status, kind)


def start_judging(site, page, kind, topics, runs, documents):
    files = ["--topics", topics, "--runs", *runs, "--docs", documents]
    site.run("create", kind, *files, "--kind", kind, "--budget", 3)
    return Desk(site, page, site.link(kind, "ann")).sign_in().start()


def export(desk, kind, layout):
    expect(desk.page.get_by_role("heading", name="Topic finished")).to_be_visible()
    desk.expect_state("saved")
    return desk.site.run("export", kind, "--format", layout)


def test_a_diversity_campaign_goes_from_files_to_subtopic_qrels(site, page, tmp_path):
    track = write_track(tmp_path, topics=1)
    topics = tmp_path / "topics.xml"
    topics.write_text(
        """<webtrack><topic number="1" type="faceted"><query>tide mills</query>
        <description>All about them.</description>
        <subtopic number="1" type="inf">History</subtopic>
        <subtopic number="2" type="inf">Prices</subtopic></topic></webtrack>"""
    )
    desk = start_judging(site, page, "diversity", topics, track.runs, track.documents)

    desk.press("a", "b", "a", "0")
    expect(page.locator("#answer-hint")).to_contain_text("needs a higher grade")
    assert serious_violations(page) == []
    (first, _), (second, _) = desk.grade(2, 0)
    desk.press("+")
    page.keyboard.type("Opening hours")
    desk.press("Enter")
    expect(page.get_by_label("Opening hours")).to_be_checked()
    desk.press("a")
    [(third, _)] = desk.grade(1)

    rows = [line.split() for line in export(desk, "diversity", "subtopic-qrels").splitlines()]
    assert {document for _, _, document, _ in rows} == {first, second, third}
    covered = {(subtopic, document) for _, subtopic, document, grade in rows if grade != "0"}
    assert covered == {("1", third), ("2", first), ("3", third)}


def test_subtopics_are_selected_from_the_history_and_a_relevant_grade_needs_one(site, page):
    set_campaign(site, kind="diversity")
    desk = Desk(site, page).sign_in().start()
    hint = page.locator("#answer-hint")
    (relevant, _), (other, _) = desk.grade(2, 0)
    desk.press("+")
    page.keyboard.type("Prices")
    desk.press("Enter")
    expect(page.get_by_label("Prices")).to_be_checked()

    desk.press("a", "1")
    expect(hint).to_contain_text("needs a subtopic")
    desk.press("ArrowLeft", "a")
    expect(hint).to_contain_text("not saved yet")
    desk.press("h")
    expect(page.locator("#history")).to_contain_text("No subtopic")
    page.click(f"#history [value='{relevant}']")
    desk.press("a")

    saved = [(key, grade, json.loads(ids)) for key, grade, ids in desk.saved(WITH_SUBTOPICS)]
    assert saved == [(relevant, 2, []), (other, 0, []), (relevant, 2, ["1"])]


def test_a_session_campaign_goes_from_files_to_a_grade_for_each_query(site, page, tmp_path):
    track = write_track(tmp_path, topics=1)
    topics = tmp_path / "sessions.csv"
    topics.write_text("id,query,reformulation,kind\n1,mills,mills of Brittany,specification\n")
    runs = [tmp_path / f"system.RL{n}" for n in (1, 2, 3)]
    for n, run in enumerate(runs):
        write_run(run, run.name, track.grades, noise=1, depth=10, rng=np.random.default_rng(n))
    desk = start_judging(site, page, "session", topics, runs, track.documents)
    expect(page.get_by_text("mills of Brittany")).to_be_visible()
    assert serious_violations(page) == []

    desk.press("3", "u")
    entered = {}
    for grades in [(1, 2), (0, 0), (3, 1)]:
        entered[desk.document] = grades
        desk.press(*map(str, grades))

    exported = tmp_path / "exported.txt"
    exported.write_text(export(desk, "session", "session-qrels"))
    qrels = read_qrels(exported)
    assert {
        document: (grade, qrels.second_grades["1"][document])
        for document, grade in qrels.grades["1"].items()
    } == entered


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
    page.get_by_role("button", name="Choose another query").click()
    page.wait_for_url("**/choose/")
    desk.press("4")
    page.get_by_label("Description").fill("Which mills still work?")
    page.get_by_label("Narrative").fill("Ruins do not count.")
    desk.start()

    expect(page.get_by_text("Ruins do not count.")).to_be_visible()
    assert desk.grade(1)[0] == desk.saved()[-1]
    timed = site.query("SELECT step FROM judging_overhead WHERE active_seconds > 0 ORDER BY id")
    assert [step for (step,) in timed] == [
        "refresh",
        "view",
        *["refresh", "last_view"] * 2,
        "topic",
    ]


def open_write_up(site, page):
    set_campaign(site, develops_topics=True)
    desk = Desk(site, page).sign_in()
    page.click("[data-start]")
    page.click(".offer button")
    # Also for its scripts, which keep the text.
    page.wait_for_url("**/write/**")
    page.get_by_label("Description").fill("Which mills still work?")
    page.get_by_label("Narrative").fill("Ruins do not count.")
    return desk


def test_a_write_up_survives_a_reload_and_a_lost_connection(site, page):
    desk = open_write_up(site, page)
    page.reload()
    page.context.set_offline(True)
    page.click("[data-start]")
    expect(page.get_by_text("No connection")).to_be_visible()
    assert serious_violations(page) == []
    page.context.set_offline(False)
    expect(desk.article).to_be_visible()
    expect(page.get_by_text("Ruins do not count.")).to_be_visible()
    desk_url = page.url

    page.get_by_role("link", name="Correct the description").click()
    page.wait_for_url("**/write/**")
    page.get_by_label("Narrative").fill("Ruins count too.")
    page.context.set_offline(True)
    page.click("[data-start]")
    expect(page.get_by_text("No connection")).to_be_visible()
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(desk_url)

    expect(page.get_by_text("Ruins count too.")).to_be_visible()


def test_a_write_up_that_is_refused_stays_on_the_page(site, page):
    open_write_up(site, page)
    assignment = int(page.url.split("/")[-2])
    site.query("UPDATE judging_assignment SET ended_at = created_at WHERE id = ?", assignment)

    page.click("[data-start]")

    expect(page.get_by_text("no longer assigned to you")).to_be_visible()
    expect(page.get_by_label("Narrative")).to_have_value("Ruins do not count.")


def test_a_write_up_replaces_a_newer_one_only_after_showing_it(site, page):
    open_write_up(site, page)
    page.context.set_offline(True)
    page.click("[data-start]")
    other_device = page.context.browser.new_context(storage_state=page.context.storage_state())
    with other_device:
        token = page.locator("#write-up [name=csrfmiddlewaretoken]").input_value()
        fields = {"description": "Newer", "narrative": "Why"}
        other_device.request.post(page.url, form=fields, headers={"X-CSRFToken": token})

    page.context.set_offline(False)

    expect(page.locator("#conflict")).to_contain_text("Newer")
    page.click("[data-start]")
    expect(page.locator("#topic")).to_contain_text("Ruins do not count.")


def test_a_topic_opens_by_itself_once_it_is_ready(site, page):
    set_campaign(site)
    desk = Desk(site, page).sign_in()
    site.query("UPDATE judging_job SET held_until = '2999-01-01'")
    site.query("DELETE FROM judging_storedplan")

    page.click("[data-start]")
    expect(page.get_by_role("heading", name="Getting a topic ready")).to_be_visible()
    site.query("UPDATE judging_job SET held_until = '2000-01-01'")

    expect(desk.article).to_be_visible()


def test_a_paused_campaign_says_so_and_offers_no_start(site, page):
    set_campaign(site, status="paused")

    Desk(site, page).sign_in()

    expect(page.get_by_role("heading", name="The campaign is paused")).to_be_visible()
    expect(page.locator("[data-start]")).to_have_count(0)
