"""Judging documents at the desk."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import TARGET, Desk, serious_violations
from tests.support.stacks import on_every_stack

pytestmark = on_every_stack


def test_digits_grade_a_topic_to_its_end_and_the_next_follows(desk):
    expect(desk.page.locator("[data-start]")).to_have_count(0)
    expect(desk.page.locator("[data-topic]")).to_have_count(1)

    given = desk.grade(0, 3, 1, 0, 2, 0)
    desk.press("1")

    expect(desk.article).to_have_count(0)
    assert desk.saved() == given
    finished = desk.topic
    assert desk.start().topic != finished


def test_undo_brings_the_document_back_even_at_a_topics_end(desk):
    *_, (last, _) = desk.grade(*[0] * TARGET)
    desk.expect_state("saved")

    desk.press("u")
    desk.expect_document(last)
    desk.grade(2)

    expect(desk.page.get_by_role("heading", name="Topic finished")).to_be_visible()
    assert desk.saved("answer, grade")[-3:] == [("grade", 0), ("undo", None), ("grade", 2)]


def test_the_history_changes_a_grade_and_undo_changes_it_back(desk):
    (first, _), _ = desk.grade(1, 0)
    current = desk.document
    desk.expect_state("saved")
    desk.page.reload()

    desk.press("h")
    expect(desk.page.locator("#history li").last).to_contain_text(f"Note {first}")
    desk.press("ArrowDown", "Enter")
    desk.expect_document(first)
    desk.press("3")
    desk.expect_document(current)
    desk.press("u")
    desk.expect_document(first)
    desk.press("ArrowRight", "ArrowRight")
    desk.expect_document(current)

    assert desk.saved()[2:] == [(first, 3), (first, 1)]
    expect(desk.page.locator("#count")).to_have_text(f"2 of {TARGET}")


def test_cannot_judge_takes_a_reason_and_is_no_grade(desk):
    desk.press("x", "1")
    desk.article.wait_for()
    desk.press("x")
    desk.page.get_by_label("Another reason").fill("Only a table of 3 numbers")
    desk.press("Enter")

    assert desk.saved("grade, reason") == [
        (None, "It is empty or broken"),
        (None, "Only a table of 3 numbers"),
    ]
    expect(desk.page.locator("#count")).to_have_text(f"0 of {TARGET}")


def test_a_note_and_a_passage_go_with_the_grade_and_no_further(desk):
    desk.rewrite("mill", "Nothing here. The mill turned twice a day. Nor here.")

    desk.press("j", "p", "n")
    desk.page.keyboard.type("1 <b>good</b> line")
    desk.press("Enter")
    desk.grade(2)
    desk.article.locator("p").select_text()
    selected = desk.article.locator("p").inner_text()
    desk.page.get_by_role("button", name="Passage").click()
    desk.grade(1, 0)

    assert desk.saved("grade, note, passage") == [
        (2, "1 <b>good</b> line", "The mill turned twice a day."),
        (1, "", selected),
        (0, "", ""),
    ]


def test_a_kept_note_outlasts_a_reload_and_an_undo(desk):
    first = desk.document
    desk.press("n")
    desk.page.keyboard.type("Half read")
    desk.press("Enter")

    desk.reload()
    desk.grade(2)
    desk.press("u")
    desk.expect_state("saved")
    desk.reload()
    desk.expect_document(first)
    desk.grade(1, 0)

    assert desk.saved("grade, note") == [(2, "Half read"), (None, ""), (1, "Half read"), (0, "")]
    assert desk.page.evaluate("localStorage.length") == 0


def test_azerty_and_the_number_pad_grade_and_shortcuts_of_the_browser_do_not(desk):
    for key in [
        {"key": "é", "code": "Digit2"},
        {"key": "1", "code": "Digit1", "shiftKey": True},
        {"key": "2", "code": "Digit2", "ctrlKey": True},
        {"key": "!", "code": "Digit1", "shiftKey": True},
        {"key": "7", "code": "Digit7"},
        {"key": "3", "code": "Numpad3"},
        {"key": "Insert", "code": "Numpad0"},
    ]:
        desk.article.dispatch_event("keydown", key)

    assert desk.saved("grade") == [(2,), (1,), (3,), (0,)]


def test_a_hidden_tab_and_a_break_are_not_counted(site, page):
    page.clock.install()
    desk = Desk(site, page).sign_in().start()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    desk.grade(0)
    hide = """hidden => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""

    page.clock.fast_forward(7000)
    page.evaluate(hide, True)
    page.clock.fast_forward(50_000)
    page.evaluate(hide, False)
    page.clock.fast_forward(5000)
    desk.grade(0)
    page.clock.fast_forward("20:00")
    desk.grade(0)
    page.clock.resume()

    assert desk.saved("active_seconds")[1:] == [(12,), (10,)]


def test_the_guidelines_are_one_key_away_and_hold_the_grades_back(desk):
    desk.site.query("UPDATE judging_campaign SET guidelines = 'Judge <i>each</i> by itself.'")
    desk.page.reload()

    desk.press("g", "2")

    expect(desk.page.get_by_text("Judge <i>each</i> by itself.")).to_be_visible()
    assert desk.saved() == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(site, page, stack, scheme):
    if (stack.browser, scheme) == ("firefox", "dark"):
        pytest.skip("Firefox cannot emulate a colour scheme")
    page.emulate_media(color_scheme=scheme)
    desk = Desk(site, page).sign_in()
    found = serious_violations(page)
    desk.start().grade(2)

    for keys in (["j", "p"], ["?"], ["h"], ["x"]):
        desk.press(*keys)
        page.wait_for_function("() => !document.getAnimations().length")
        found += serious_violations(page)
        desk.press("Escape")

    assert found == []
