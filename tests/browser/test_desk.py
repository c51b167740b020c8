"""Reading and judging documents at the desk."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import TARGET, Desk, judging_site, serious_violations


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with judging_site(tmp_path_factory.mktemp("desk")) as site:
        yield site


@pytest.fixture
def desk(site, page):
    return Desk(site, page).sign_in().start()


def rewrite(desk, query, text, is_html=False):
    """Replace the topic's query and the shown document's text."""
    desk.site.query("UPDATE judging_topic SET query = ? WHERE key = ?", query, desk.topic)
    desk.site.query(
        "UPDATE judging_document SET title = '', text = ?, is_html = ? WHERE key = ?",
        *(text, is_html, desk.document),
    )
    desk.page.reload()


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
    rewrite(desk, "mill", "Nothing here. The mill turned twice a day. Nor here.")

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


def test_query_words_and_scan_terms_are_highlighted_far_down_a_long_document(desk):
    filler = "Nothing of interest is said in this line.\n\n" * 10_000
    rewrite(desk, "the drying of kelp", f"The Kelp dries.\n\n{filler}A sea wall (old).")

    desk.press("s")
    desk.page.keyboard.type('"sea wall" (old')
    desk.press("Enter", "k")

    expect(desk.article.locator("mark")).to_have_text(["Kelp", "sea wall", "(old"])
    expect(desk.article.locator("mark.current")).to_be_in_viewport()
    desk.press("j")
    expect(desk.page.locator("#highlight-count")).to_have_text("1 of 3")
    desk.page.reload()
    expect(desk.article.locator("mark.scan-term")).to_have_count(2)


def test_right_to_left_and_unspaced_text_is_laid_out_and_highlighted(desk):
    rewrite(desk, "طاحونة 東京の天気", "الطاحونة قديمة جدا\n\n今日の東京は天気がいい。")

    directions = desk.article.locator("p").evaluate_all(
        "all => all.map(p => getComputedStyle(p).direction)"
    )

    assert directions == ["rtl", "ltr"]
    expect(desk.article.locator("mark")).to_have_text(["طاحونة", "東京", "天気"])


def test_a_web_page_runs_nothing_loads_nothing_and_changes_nothing(desk):
    own = f"{desk.site.url}/asked-for-by-the-page"
    page = f"""<meta http-equiv="refresh" content="0; url={own}"><base href="{own}">
    <link rel="stylesheet" href="{own}"><script>window.ran = true</script>
    <h1 id="saving" class="answers" data-document="X" data-start>Mills</h1>
    <img src="{own}" onerror="window.ran = true" alt="A wheel"><iframe src="{own}"></iframe>
    <p style="position: fixed; background: url({own})"><a href="{own}">A link</a></p>
    <button data-grade="3">Press</button>"""
    asked = []
    desk.page.on("request", lambda request: asked.append(request.url))
    rewrite(desk, "mill", page, is_html=True)

    desk.article.get_by_text("A link").click()
    desk.article.get_by_text("Press").click()

    expect(desk.article.get_by_role("heading")).to_have_text("Mills")
    assert own not in asked
    assert desk.page.evaluate("window.ran") is None
    expect(desk.article.locator(".text :is([id], .answers, [style], [data-start])")).to_have_count(
        0
    )
    assert desk.saved() == []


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
def test_axe_finds_nothing_serious(site, page, scheme):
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


def test_a_tablet_needs_no_keys(site, browser):
    with browser.new_context(viewport={"width": 768, "height": 1024}, has_touch=True) as tablet:
        desk = Desk(site, tablet.new_page()).sign_in().start()
        first = desk.document

        for control in ("grade='3'", "key='u'", "grade='1'"):
            button = desk.page.locator(f"[data-{control}]")
            expect(button).to_be_in_viewport(ratio=0.95)
            button.tap()

        assert desk.saved() == [(first, 3), (first, None), (first, 1)]
        assert desk.page.evaluate("document.documentElement.scrollWidth") <= 768
