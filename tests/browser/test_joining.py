from playwright.sync_api import expect


def test_invitation_reaches_the_desk_and_its_secret_no_request_line(site, track, browser, page):
    site.run("create", "trial", *track.arguments, "--strategy", "depth")
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(site.run("owner").strip())
    page.click("[data-start]")
    page.get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="People").click()
    page.get_by_label("Names or email addresses").fill("Ann")
    double_click = "button => { button.click(); setTimeout(() => button.click(), 8); }"
    page.get_by_role("button", name="Make links").evaluate(double_click)
    link = page.get_by_label("Ann").input_value()

    with browser.new_context() as device:
        ann, sent = device.new_page(), []
        ann.on("request", lambda request: sent.append((request.url, request.headers)))
        ann.goto(link)
        expect(ann.get_by_role("heading")).to_have_text("Welcome, Ann")
        assert "#" not in ann.url
        ann.click("[data-start]")
        ann.get_by_role("button", name="Start judging").click()
        expect(ann.locator("[data-document]")).to_be_visible(timeout=30_000)
        assert link.partition("#")[2] not in f"{sent} {site.log.read_text()}"

        page.get_by_role("link", name="Back to People").click()
        page.get_by_role("row", name="Ann").get_by_role("link", name="Revoke links").click()
        page.get_by_role("button", name="Revoke links").click()
        expect(page.get_by_text("Revoked 1 link.")).to_be_visible()
        ann.reload()
        expect(ann.get_by_role("heading")).to_have_text("Sign in")
        ann.goto(link)
        expect(ann.get_by_text("was revoked")).to_be_visible()

    # The API's reference draws itself under the content security policy.
    page.goto(f"{site.url}/api/docs")
    page.get_by_text("Show Estimates").click()
    expect(page.get_by_text("the worker's latest snapshot")).to_be_visible()
    assert errors == []
