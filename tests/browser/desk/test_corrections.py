"""Undo, going back, and a topic that is taken away."""

import json

from playwright.sync_api import expect

from tests.support.desk import TARGET, Desk, serious_violations
from tests.support.stacks import on_every_stack

pytestmark = on_every_stack


def test_undo_takes_back_a_note_and_not_the_last_grade(desk):
    (first, _), (second, _) = given = desk.grade(1, 2)
    desk.press("ArrowLeft", "ArrowLeft")
    desk.expect_document(first)
    desk.press("n")
    desk.page.keyboard.type("On second thoughts")
    desk.press("Enter")
    expect(desk.page.locator("#last-answer")).to_have_text("note")
    desk.press("u")

    expect(desk.page.locator("#comments")).to_be_hidden()
    assert desk.saved() == [*given, (first, 1), (first, 1)]
    assert desk.log("note")[2:] == [("On second thoughts",), ("",)]
    desk.press("u")
    assert desk.saved()[-1] == (second, None)


def test_undo_goes_back_step_by_step_through_reloads_and_tabs(desk):
    (first, _), (second, _) = desk.grade(1, 2)
    other = Desk(desk.site, desk.page.context.new_page(), desk.link)
    other.page.goto(desk.page.url)
    other.topic = desk.topic
    other.article.wait_for()
    for grade in (3, 0):
        other.press("ArrowLeft", "ArrowLeft")
        other.expect_document(first)
        other.grade(grade)
    other.saved()

    desk.press("u")
    assert desk.saved()[4:] == [(first, 3)]
    other.page.close()
    for undone in [(first, 1), (second, None)]:
        desk.page.reload()
        desk.article.wait_for()
        desk.press("u")
        assert desk.saved()[-1] == undone


def test_an_idle_desk_learns_that_its_topic_has_gone_and_come_back(desk):
    latest = "WHERE id = (SELECT max(id) FROM judging_assignment)"

    desk.site.query(f"UPDATE judging_assignment SET ended_at = created_at {latest}")
    expect(desk.page.get_by_role("heading", name="no longer assigned to you")).to_be_visible()

    desk.site.query(f"UPDATE judging_assignment SET ended_at = NULL {latest}")
    expect(desk.article).to_have_attribute("data-topic", desk.topic)


def test_cannot_judge_becomes_a_grade_on_an_earlier_topic(desk):
    earlier, skipped = desk.topic, desk.document
    desk.press("x", "1")
    desk.grade(*[0] * TARGET)
    desk.start().grade(1)
    later = desk.topic

    desk.press("h")
    desk.page.get_by_role("link", name="earlier topic").click()
    expect(desk.page.locator("tbody th")).to_have_text([later, earlier])
    assert serious_violations(desk.page) == []
    desk.page.locator("tbody a").last.click()
    desk.page.get_by_role("button", name="History").wait_for()
    desk.page.get_by_role("button", name="History").click()
    desk.page.locator("#history li button").last.click()
    desk.expect_document(skipped)
    desk.topic = earlier
    desk.grade(3)
    assert desk.saved()[-1] == (skipped, 3)
    expect(desk.page.locator("#announcer")).to_contain_text(f"{TARGET + 1} of {TARGET + 1}")
    assert desk.start().topic == later
    desk.page.reload()
    expect(desk.article).to_have_attribute("data-topic", later)


def test_an_undone_grade_can_be_given_again_though_the_topic_no_longer_needs_it(desk):
    *_, (last, _) = desk.grade(*[0] * TARGET)
    desk.saved()
    desk.site.query("UPDATE judging_topic SET target = target - 1 WHERE key = ?", desk.topic)
    on_topic = "WHERE topic_id = (SELECT id FROM judging_topic WHERE key = ?)"
    [(plan,)] = desk.site.query(
        f"SELECT CAST(plan AS text) FROM judging_storedplan {on_topic}", desk.topic
    )
    shorter = json.dumps(json.loads(plan) | {"target": TARGET - 1})
    desk.site.query(f"UPDATE judging_storedplan SET plan = ? {on_topic}", shorter, desk.topic)

    desk.press("u")
    desk.saved()
    desk.grade(2)

    assert desk.saved()[-2:] == [(last, None), (last, 2)]
