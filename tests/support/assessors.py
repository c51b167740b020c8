"""Assessors with no browser, who send a running site what the desk's page sends."""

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
    """Sign-in links, for the price of starting one process."""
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
    def __init__(self, port, link):
        super().__init__(port)
        self.ask("/join/")
        self.ask("/join/", {"link": link}, is_form=True)
        [self.owner] = re.findall(r'"owner": "(\w+)"', self.ask(DESK).decode())
        self.sitting, self.have = None, []

    def exchange(self, **letter):
        reply = json.loads(self.ask(f"{DESK}exchange/", {"owner": self.owner, **letter}))
        assert not reply["refusals"]
        if sitting := reply.get("sitting"):
            self.have = self.have[-24:] + [document["key"] for document in sitting["documents"]]
        self.sitting = sitting
        return reply

    def has_work(self):
        """Takes the next topic if it has to, and waits while one is being prepared."""

        def is_settled():
            return self.exchange(wants_topic=True).get("idle", {}).get("name") != "preparing"

        if not (self.sitting and self.sitting["fork"]):
            wait_for(is_settled)
        return bool(self.sitting)

    def judge(self, grade):
        assignment = self.sitting["assignment"]
        entry = {
            "assignment": assignment,
            "submission_id": uuid4().hex,
            "document": self.sitting["fork"][0],
            "grade": grade,
            "active_seconds": 10,
        }
        self.exchange(entries=[entry], assignment=assignment, have=self.have)
