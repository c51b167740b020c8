"""Reading documents at the desk, on screens of every size."""

import pytest
from playwright.sync_api import expect

from tests.support.desk import Desk
from tests.support.media import PHOTOS, pdf, write_pool, write_shop
from tests.support.stacks import on_every_stack

pytestmark = on_every_stack


def test_query_words_and_scan_terms_are_highlighted_far_down_a_long_document(desk):
    filler = "Nothing of interest is said in this line.\n\n" * 10_000
    desk.rewrite("the drying of kelp", f"The Kelp dries.\n\n{filler}A sea wall (old).")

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
    desk.rewrite("طاحونة 東京の天気", "الطاحونة قديمة جدا\n\n今日の東京は天気がいい。")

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
    desk.rewrite("mill", page, is_html=True)

    desk.article.get_by_text("A link").click()
    desk.article.get_by_text("Press").click()

    expect(desk.article.get_by_role("heading")).to_have_text("Mills")
    assert own not in asked
    assert desk.page.evaluate("window.ran") is None
    expect(desk.article.locator(".text :is([id], .answers, [style], [data-start])")).to_have_count(
        0
    )
    assert desk.saved() == []


def test_a_web_page_reads_as_it_did_in_a_browser(desk):
    page = """<html dir="rtl"><title>Tide mills</title><p><b>iPhone</b> <i>هاتف</i></p>
    <p hidden>Spam</p><svg><text>Sluice</text></svg>
    <math><mfrac><mi>x</mi><mn>2</mn></mfrac></math>"""

    desk.rewrite("mill", page, is_html=True)

    box = {tag: desk.article.locator(tag).bounding_box() for tag in ("b", "i", "mi", "mn")}
    assert box["b"]["x"] > box["i"]["x"]
    assert box["mi"]["y"] < box["mn"]["y"]
    expect(desk.article.get_by_role("heading")).to_have_text("Tide mills")
    expect(desk.article).to_contain_text("Sluice")
    expect(desk.article).not_to_contain_text("Spam")


READABLE_HEIGHT = """text => {
  const { left, width } = text.getBoundingClientRect();
  const shows = (_, y) => text.contains(document.elementFromPoint(left + width / 2, y));
  return Array.from({ length: innerHeight }).filter(shows).length;
}"""


@pytest.mark.parametrize(
    ("width", "height"),
    [(768, 1024), (360, 640), (667, 320)],
    ids=["tablet", "phone-upright", "phone-on-its-side"],
)
def test_a_small_screen_has_room_to_read_and_needs_no_keys(desk, width, height):
    page, first = desk.page, desk.document
    page.set_viewport_size({"width": width, "height": height})
    desk.site.query("UPDATE judging_topic SET narrative = ?", "Ruins do not count. " * 40)
    table = "<table><tr>" + "<td>Population<td>東京都の人口" * 10 + "</table>"
    desk.rewrite("tide mills", table + "<p>The wheel turned twice a day." * 60, is_html=True)

    assert desk.article.locator(".text").evaluate(READABLE_HEIGHT) > 0.42 * height
    assert desk.article.locator("tr").bounding_box()["height"] < 50
    assert page.locator(".jump").bounding_box()["height"] < 100
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.get_by_role("heading", name="tide mills")).to_be_in_viewport()
    for control in ("grade='3'", "key='u'", "grade='1'"):
        button = page.locator(f"[data-{control}]")
        expect(button).to_be_in_viewport(ratio=0.95)
        button.click()
    assert desk.saved() == [(first, 3), (first, None), (first, 1)]


def test_cards_and_pdfs_are_fetched_ahead_and_shown_offline(site, page, tmp_path):
    media = PHOTOS | {"F.pdf": pdf("Benches of oak\nand of pine")}
    files = write_shop(tmp_path, media=media) | write_pool(tmp_path, "ADEFC")
    options = {"--topics": "topics", "--runs": "runs", "--docs": "documents"}
    arguments = [part for option, role in options.items() for part in (option, *files[role])]
    site.run("create", "shop", *arguments, "--strategy", "depth", "--budget", 5)
    desk = Desk(site, page, site.link("shop", "ann")).sign_in().start()
    fetched = "performance.getEntriesByType('resource').filter(each => /images/.test(each.name))"
    page.wait_for_function(f"() => new Set({fetched}.map(each => each.name)).size == 5")

    page.context.set_offline(True)
    desk.grade(0, 0, 0)

    desk.expect_document("F")
    expect(desk.article.locator("mark")).to_have_text(["Benches", "oak"])
    expect(desk.article.locator("rect")).to_have_count(2)
    expect(desk.article.locator("img")).to_have_js_property("naturalHeight", 1400)
    desk.grade(1)
    expect(desk.article.locator("dd")).to_have_text(["Alder & Co", "red", "120"])
    expect(desk.article.locator("img")).to_have_js_property("naturalWidth", 40)
