"""Whatever goes wrong, each key that was pressed is stored exactly once."""

from playwright.sync_api import expect

from tests.support.desk import TARGET, Desk
from tests.support.site import wait_for
from tests.support.stacks import on_every_stack

SYNC = "**/sync/"

pytestmark = on_every_stack


def open_tab(desk):
    tab = Desk(desk.site, desk.page.context.new_page(), desk.link)
    tab.page.goto(f"{desk.site.url}/campaigns/1/desk/")
    tab.topic = desk.topic
    return tab


def test_judging_goes_on_offline_and_is_sent_by_itself(desk):
    desk.page.context.set_offline(True)
    given = desk.grade(2, 0, 1, 0)
    expect(desk.page.locator("#saving")).to_have_text("Offline, 4 to send")
    assert desk.log() == []

    desk.page.context.set_offline(False)

    assert desk.saved() == given


def test_a_reload_loses_nothing_and_goes_on_where_it_was(desk):
    desk.page.context.route(SYNC, lambda route: route.abort())
    given = desk.grade(3, 0)
    current = desk.document

    desk.page.reload()
    desk.expect_document(current)
    desk.page.context.unroute(SYNC)

    assert desk.saved() == given


def test_an_acknowledgement_that_is_lost_doubles_nothing(desk):
    desk.page.evaluate("""() => {
      const send = fetch;
      window.fetch = (...request) => send(...request).then(() => Promise.reject(new TypeError()));
      window.mend = () => { window.fetch = send };
    }""")
    given = desk.grade(1)
    desk.expect_state("offline")
    wait_for(desk.log)

    desk.page.evaluate("() => mend()")

    assert desk.saved() == given


def test_what_a_closed_tab_left_is_sent_on_the_next_visit(desk):
    desk.page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
    given = desk.grade(0, 2)
    desk.expect_state("saving")
    desk.page.close()
    assert desk.log() == []

    assert open_tab(desk).saved() == given


def test_two_tabs_stay_in_sync(desk):
    other = open_tab(desk)
    given = []

    for tab, follower in [(desk, other), (other, desk), (desk, other)]:
        given += tab.grade(len(given))
        expect(follower.page.locator("#count")).to_have_text(f"{len(given)} of {TARGET}")

    assert desk.saved() == other.saved() == given
    assert len(dict(given)) == 3


def test_judgments_are_sent_after_an_expired_sign_in_is_renewed(desk):
    desk.site.query("UPDATE django_session SET expire_date = '2000-01-01'")
    given = desk.grade(1, 0)
    expect(desk.page.locator("#signed-out")).to_be_visible()
    assert desk.log() == []

    Desk(desk.site, desk.page.context.new_page(), desk.link).sign_in().page.close()

    assert desk.saved() == given


def test_judgments_are_never_sent_under_another_persons_sign_in(desk):
    stranger = Desk(desk.site, desk.page.context.new_page()).sign_in().start()
    given = desk.grade(2)
    desk.expect_state("signed-out")
    theirs = stranger.grade(3)
    assert stranger.saved() == theirs
    assert desk.log() == []

    desk.sign_in()

    assert desk.saved() == given
    assert desk.log("assessor_id") != stranger.log("assessor_id")


def test_a_server_error_is_not_called_offline_and_loses_nothing(desk):
    desk.page.route(SYNC, lambda route: route.fulfill(status=500, body="<h1>Error</h1>"))
    given = desk.grade(1)
    expect(desk.page.locator("#saving")).to_have_text("Server error, 1 to send")
    expect(desk.page.locator("#offline")).to_be_hidden()

    desk.page.unroute(SYNC)

    assert desk.saved() == given


def test_a_deleted_campaign_stops_the_desk_until_it_is_restored(desk):
    desk.site.query("UPDATE judging_campaign SET deleted_at = CURRENT_TIMESTAMP")
    given = desk.grade(1)
    expect(desk.page.get_by_role("heading", name="This campaign was deleted")).to_be_visible()
    expect(desk.page.get_by_text("Your last answer was not stored")).to_be_visible()
    expect(desk.page.locator("#signed-out")).to_be_hidden()
    desk.press("2", "u")

    desk.site.query("UPDATE judging_campaign SET deleted_at = NULL")

    assert desk.saved() == given
    expect(desk.article).to_be_visible()


def test_a_held_key_grades_one_document(desk):
    first = desk.document

    for _ in range(20):
        desk.page.keyboard.down("2")
    desk.page.keyboard.up("2")

    assert desk.saved() == [(first, 2)]


def test_a_double_click_grades_one_document(desk, stack):
    first, button = desk.document, desk.page.locator("[data-grade='3']")

    if stack.browser == "firefox":
        # Playwright's double click reaches it as two single ones.
        button.click()
        button.dispatch_event("click", {"detail": 2})
    else:
        button.dblclick()
    desk.press("Space")

    assert desk.saved() == [(first, 3)]


def test_a_browser_that_stores_nothing_still_sends(desk):
    desk.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    desk.page.context.set_offline(True)
    given = desk.grade(1, 2)
    expect(desk.page.locator("#no-storage")).to_be_visible()

    desk.page.context.set_offline(False)

    assert desk.saved() == given


def test_a_judgment_on_a_topic_that_was_taken_away_is_stored(desk):
    on_topic = "WHERE topic_id = (SELECT id FROM judging_topic WHERE key = ?)"
    desk.page.context.set_offline(True)
    desk.site.query(f"UPDATE judging_assignment SET ended_at = created_at {on_topic}", desk.topic)

    given = desk.grade(2)
    desk.page.context.set_offline(False)

    expect(
        desk.page.get_by_role("heading", name="This topic is no longer assigned to you")
    ).to_be_visible()
    assert desk.saved() == given
    # Or the next test's assessor would continue this topic.
    desk.site.query(f"UPDATE judging_assignment SET ended_at = NULL {on_topic}", desk.topic)


def test_killing_the_server_loses_and_doubles_nothing(desk):
    given = desk.grade(1)
    wait_for(desk.log)
    given += desk.grade(0)
    desk.site.kill()
    given += desk.grade(3, 0)
    desk.expect_state("offline")

    desk.site.start()
    given += desk.grade(2)

    assert desk.saved() == given
