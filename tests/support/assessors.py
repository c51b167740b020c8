"""HTTP clients that send a running site the same requests as the desk's page."""

import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Any
from urllib.parse import urlencode
from uuid import uuid4

from tests.support.site import wait_for

DESK = "/campaigns/1/desk/"
INVITE = """
import sys
from qrelay_site.operations.startup import load_site
load_site()
from judging.accounts.members import invite
from judging.campaigns.lookup import find_campaign
campaign, count = find_campaign(sys.argv[1]), int(sys.argv[2])
print(*(invite(campaign, f"Assessor {n}") for n in range(count)))
"""


def invite_many(site, campaign, count):
    """Make `count` sign-in links, starting only one process."""
    command = [sys.executable, "-c", INVITE, campaign, str(count)]
    return subprocess.check_output(command, env=site.environment, text=True).split()


class Visitor:
    """A light HTTP client, so that the load leaves the cores to the server."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.cookies: dict[str, str] = {}

    def ask(self, path: str, body: Any = None, *, is_form: bool = False) -> bytes:
        headers = {
            "Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items()),
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
            "Content-Type": "application/x-www-form-urlencoded" if is_form else "application/json",
        }
        if body is None:
            self.connection.request("GET", path, headers=headers)
        else:
            content = urlencode(body) if is_form else json.dumps(body)
            self.connection.request("POST", path, content.encode(), headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise RuntimeError(f"{path} answered {response.status}: {content[:200]!r}")
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        return content


class DeskVisitor(Visitor):
    """A signed-in assessor who judges through the desk's sync request."""

    def __init__(self, port, link):
        super().__init__(port)
        self.ask("/join/")
        self.ask("/join/", {"link": link}, is_form=True)
        [self.owner] = re.findall(r'"owner": "(\w+)"', self.ask(DESK).decode())
        self.state, self.cached = None, []

    def sync(self, **request):
        reply = json.loads(self.ask(f"{DESK}sync/", {"owner": self.owner, **request}))
        assert "rejections" not in reply
        if state := reply.get("state"):
            self.cached = self.cached[-24:] + [document["key"] for document in state["documents"]]
        self.state = state
        return reply

    def has_work(self):
        """Say whether there is a document to judge, taking the next topic if needed."""

        def is_prepared():
            return self.sync(wants_topic=True).get("no_topic", {}).get("code") != "preparing"

        if not (self.state and "tree" in self.state):
            wait_for(is_prepared)
        return bool(self.state)

    def judge(self, grade):
        assignment = self.state["assignment"]
        entry = {
            "assignment": assignment,
            "submission_id": uuid4().hex,
            "document": self.state["tree"]["document"],
            "grade": grade,
            "active_seconds": 10,
        }
        self.sync(entries=[entry], assignment=assignment, cached=self.cached)
