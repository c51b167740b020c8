"""From files to qrels through the pages, with known grades as the assessor."""

import gzip
import json
from pathlib import Path

from playwright.sync_api import expect

from tests.support.site import wait_for

expect.set_options(timeout=60_000)


def read_qrels(text):
    return {(topic, key): int(grade) for topic, _, key, grade in map(str.split, text.splitlines())}


def sign_in(page, link):
    page.goto(link)
    page.locator("[data-start]").click()


def create_campaign(page, topics, runs, documents, strategy, min_grade):
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Trial")
    page.locator("[name=topics]").set_input_files(topics)
    page.locator("[name=runs]").set_input_files(runs)
    page.locator("[name=documents]").set_input_files(documents)
    page.get_by_label("Leave pooled documents").check()
    page.get_by_label("Strategy").select_option(strategy)
    page.get_by_label("Targets").fill("8, 16")
    page.get_by_label("Minimum relevant grade").fill(str(min_grade))
    page.get_by_role("button", name="Create the campaign").click()
    page.get_by_role("button", name="Import", exact=True).click(timeout=120_000)
    page.get_by_role("link", name="Invite assessors").click(timeout=120_000)


def invite(page, name):
    page.get_by_label("Names or email addresses").fill(name)
    page.get_by_role("button", name="Make links").click()
    return page.locator("input[readonly]").first.input_value()


def judge(page, grades, entered, until):
    while len(entered) < until:
        shown = page.locator("[data-document]:visible, [data-start]:visible").first
        pair = shown.evaluate("shown => [shown.dataset.topic, shown.dataset.document]")
        if pair[1] is None:
            shown.click()
        elif (pair := tuple(pair)) not in entered:
            # A passage may have been judged for another topic only.
            entered[pair] = grades.get(pair, 0)
            page.keyboard.press(str(entered[pair]))


def scores(page):
    return page.locator("table tbody").first.inner_text()


def run_the_job(site, page, browser, files, qrels, strategy, min_grade):
    grades = read_qrels(qrels.read_text())
    sign_in(page, site.run("owner").splitlines()[-1])
    create_campaign(page, *files, strategy, min_grade)
    link = invite(page, "assessor")
    page.get_by_role("link", name="Runs").click()
    with browser.new_context() as elsewhere:
        desk = elsewhere.new_page()
        sign_in(desk, link)
        judge(desk, grades, entered := {}, until=20)
        early = scores(page)
        judge(desk, grades, entered, until=40)
        wait_for(lambda: site.query("SELECT count(*) FROM judging_judgment") == [(40,)])
    expect(page.locator("table tbody").first).not_to_have_text(early, use_inner_text=True)

    page.get_by_role("link", name="Export", exact=True).click()
    with page.expect_download() as download:
        page.locator("a[href*='qrels']").first.click()
    completed = Path(download.value.path()).read_text()
    assert completed == site.run("export", "Trial")
    exported = read_qrels("\n".join(line for line in completed.splitlines() if " E " not in line))
    assert exported == read_qrels(site.run("export", "Trial", "--format", "qrels"))
    return entered, exported


def test_invented_track_goes_from_files_to_qrels(site, page, browser, track):
    files = track.topics, track.runs, track.documents

    entered, exported = run_the_job(site, page, browser, files, track.qrels, "million-query", 1)

    assert exported == entered


def test_dl19_goes_from_files_to_qrels(site, page, browser, collections):
    folder = collections / "dl19-passage"
    files = folder / "topics.tsv", sorted((folder / "runs").iterdir()), folder / "docs.jsonl.gz"

    entered, exported = run_the_job(site, page, browser, files, folder / "qrels.txt", "adaptive", 2)

    with gzip.open(folder / "docs.jsonl.gz", "rt") as lines:
        text = {record["id"]: record["text"].strip() for record in map(json.loads, lines)}
    assert entered.items() <= exported.items()
    # The only others are passages with the very same text, which are judged once.
    assert {(topic, text[key], grade) for (topic, key), grade in exported.items()} == {
        (topic, text[key], grade) for (topic, key), grade in entered.items()
    }
