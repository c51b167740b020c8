from playwright.sync_api import expect

from tests.support.stacks import on_every_stack

pytestmark = on_every_stack


def test_an_open_dashboard_follows_the_judging_and_spares_what_is_being_typed(site, browser, track):
    site.run("create", "trial", *track.arguments, "--strategy", "depth", "--budget", "8")
    complaints = []
    with browser.new_context() as organiser, browser.new_context() as assessor:
        overview, topics, desk = organiser.new_page(), organiser.new_page(), assessor.new_page()
        overview.on("console", lambda message: complaints.append(message.text))
        overview.goto(site.link("trial", "olive", organiser=True))
        overview.click("[data-start]")
        expect(overview.get_by_text("Nothing has been judged yet")).to_be_visible(timeout=60_000)
        topics.goto(f"{overview.url}topics/")
        topics.get_by_role("searchbox").fill("half typed")

        desk.goto(site.link("trial", "ada"))
        while not desk.locator("[data-document]").count():
            desk.locator("[data-start], [data-document]").first.click()
            desk.wait_for_load_state()
        desk.keyboard.press("2")

        expect(overview.get_by_text("over the 1 topic with at least one judgment")).to_be_visible(
            timeout=60_000
        )
        expect(overview.locator(".plot circle")).to_have_count(len(track.runs))
        expect(topics.get_by_role("cell", name="In progress")).to_be_visible(timeout=60_000)
        expect(topics.get_by_role("searchbox")).to_have_value("half typed")
        topics.bring_to_front()
        expect(topics.get_by_role("searchbox")).to_be_focused()
    assert complaints == []
