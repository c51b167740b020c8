"""Answers left unsent in a browser are stored once after an upgrade or a restore.

The keys and entries here are in the format that 0.1.0 writes. Do not change them to suit new code.
"""

import json

import numpy as np
import pytest

from tests.support.assessors import invite_many
from tests.support.desk import Desk
from tests.support.site import Site
from tests.support.track import write_run, write_track

SECRET_KEY = "a-known-secret-key"
# With that key, for the members whose ids are 2, 4 and 6.
KEY_PREFIXES = {
    "adhoc": "outbox:cb1a9e75484558a48670:",
    "diversity": "outbox:88fecc3ca50e11432b02:",
    "session": "outbox:1b1df501a16562f4ce92:",
}
ENTRIES = {
    "adhoc": [
        '{"document":"D1-1","note":"Old","passage":"tide mills","answer":"grade","subtopics":[],'
        '"grade":3,"assignment":1,"active_seconds":3.424,'
        '"submission_id":"3ce02a234889462c2e64cbcdac02367e","turn":1}',
        '{"document":"D1-2","note":"","passage":"","answer":"grade","subtopics":[],'
        '"grade":0,"assignment":1,"active_seconds":0.121,'
        '"submission_id":"7bfea87a1fb576091f781c37592bceb3","turn":2}',
        '{"document":"D1-2","answer":"undo","assignment":1,"active_seconds":0.123,'
        '"submission_id":"a9144a8e0efdcc080654ce88778ef31f","turn":3}',
        '{"document":"D1-2","note":"","passage":"","answer":"cannot",'
        '"reason":"It is empty or broken","assignment":1,"active_seconds":0.244,'
        '"submission_id":"d63fac686c1a47a730ca8a559186bfa2","turn":4}',
        # A note added from the history.
        '{"document":"D1-1","answer":"grade","grade":3,"note":"New","assignment":1,'
        '"active_seconds":0.705,"submission_id":"640d71c79e5a13d61d9c5b2fa35216c8","turn":5}',
    ],
    "diversity": [
        '{"document":"D1-1","note":"","passage":"","answer":"grade","subtopics":["1","2"],'
        '"grade":2,"assignment":2,"active_seconds":4.711,'
        '"submission_id":"bb207c142f3d046bf644216be9154492","turn":1}',
    ],
    "session": [
        '{"document":"D1-1","note":"","passage":"","answer":"grade","subtopics":[],'
        '"first_query_grade":3,"grade":0,"assignment":3,"active_seconds":4.751,'
        '"submission_id":"a1d0d6a7c833eb8fec5d686525f34969","turn":1}',
    ],
}
COLUMNS = (
    "document, answer, grade, first_query_grade, judgment.subtopics, "
    "reason, note, passage, active_seconds"
)
STORED = {
    "adhoc": [
        ("D1-1", "grade", 3, None, "[]", "", "Old", "tide mills", 3.424),
        ("D1-2", "grade", 0, None, "[]", "", "", "", 0.121),
        ("D1-2", "undo", None, None, "[]", "", "", "", 0.123),
        ("D1-2", "cannot", None, None, "[]", "It is empty or broken", "", "", 0.244),
        ("D1-1", "grade", 3, None, "[]", "", "New", "", 0.705),
    ],
    "diversity": [("D1-1", "grade", 2, None, '["1", "2"]', "", "", "", 4.711)],
    "session": [("D1-1", "grade", 0, 3, "[]", "", "", "", 4.751)],
}


@pytest.fixture
def site(tmp_path):
    """A campaign of each kind, whose one topic has so few documents that all are prefetched."""
    track = write_track(tmp_path, topics=1, documents=5, depth=5)
    subtopics, sessions = tmp_path / "topics.xml", tmp_path / "sessions.csv"
    subtopics.write_text(
        """<webtrack><topic number="1"><query>tide mills</query>
        <subtopic number="1">History</subtopic><subtopic number="2">Prices</subtopic>
        </topic></webtrack>"""
    )
    sessions.write_text("id,query,reformulation\n1,mills,mills of Brittany\n")
    session_run = tmp_path / "system.RL1"
    rng = np.random.default_rng(0)
    write_run(session_run, session_run.name, track.grades, noise=1, depth=5, rng=rng)
    inputs = {
        "adhoc": ["--topics", track.topics, "--runs", *track.runs],
        "diversity": ["--topics", subtopics, "--runs", *track.runs],
        "session": ["--topics", sessions, "--runs", session_run],
    }
    with Site(tmp_path / "site", QRELAY_SECRET_KEY=SECRET_KEY) as site:
        site.links = {}
        for kind, files in inputs.items():
            site.run("create", kind, *files, "--docs", track.documents, "--kind", kind)
            site.links[kind] = site.link(kind, "ann")
        yield site.start()


def test_the_outbox_of_version_0_1_0_is_stored_once(site, page):
    for kind, entries in ENTRIES.items():
        desk = Desk(site, page, site.links[kind]).sign_in().start()
        items = {KEY_PREFIXES[kind] + json.loads(text)["submission_id"]: text for text in entries}

        # The second time is a resend, as after an acknowledgement that was lost.
        for _ in range(2):
            page.evaluate("items => { Object.assign(localStorage, items) }", items)
            page.reload()

            assert desk.saved(COLUMNS) == STORED[kind]
            assert page.evaluate("localStorage.length") == 0
            assert page.locator("#rejections").is_hidden()


NAME_AS_IN_0_1_0 = """owner => Object.entries(localStorage).forEach(([key, entry]) => {
  localStorage.removeItem(key);
  localStorage.setItem(key.replace(/:.*:/, `:${owner}:`), entry);
})"""


def test_after_a_restore_with_a_new_key_each_outbox_is_sent_by_its_owner(tmp_path, track, page):
    def judge_unsent(person, *grades):
        desk = Desk(old, page, links[person]).sign_in().start()
        page.evaluate("() => { window.fetch = () => new Promise(() => {}) }")
        return [(f"Assessor {person}", *given) for given in desk.grade(*grades)]

    with Site(tmp_path / "old") as old:
        old.run("create", "trial", *track.arguments, "--strategy", "depth")
        links = invite_many(old.start(), "trial", 2)
        legacy = judge_unsent(0, 3, 0)
        page.evaluate(NAME_AS_IN_0_1_0, "0123456789abcdef0123")
        current = judge_unsent(1, 1)
        backup = old.run("backup").strip()

    with Site(tmp_path / "new", QRELAY_URL=old.url) as new:
        new.port = old.port
        new.run("restore", backup)
        links = invite_many(new.start(), "trial", 3)
        for person, expected in [(2, []), (1, current), (0, current + legacy)]:
            Desk(new, page, links[person]).sign_in().expect_state("saved")
            assert expected == new.query(
                "SELECT name, document, grade FROM judging_judgment AS judgment "
                "JOIN judging_member AS member ON member.id = assessor_id ORDER BY judgment.id"
            )
        assert page.evaluate("localStorage.length") == 0
