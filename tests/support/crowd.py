"""Assessors who judge over HTTP and, like the desk, resend until they are acknowledged."""

import json
import threading
import time
import urllib.error
import urllib.request
from http.client import HTTPException
from uuid import uuid4

from tests.support.site import wait_for


class Caller:
    """A client of one campaign's API."""

    def __init__(self, url, token, campaign_id=1):
        self.address = f"{url}/api/campaigns/{campaign_id}"
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.failures = 0

    def call(self, path, body=None):
        """Return the reply, or None while the site is down or failing."""
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(f"{self.address}/{path}", data, self.headers)
        try:
            with urllib.request.urlopen(request, timeout=60) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as error:
            if error.code < 500:
                raise AssertionError(error.read()) from error
        except (OSError, HTTPException):
            pass
        self.failures += 1
        return None


class Crowd:
    """Several assessors who judge in background threads during a `with` block."""

    def __init__(self, site, campaign, grades, size=3, campaign_id=1):
        self.grades, self.acknowledged, self.errors = grades, {}, []
        # Raised as a test goes on, so that work remains for every fault.
        self.allowance = 0
        self.stopping = threading.Event()
        self.callers = []
        for name in map(str, range(size)):
            site.link(campaign, name)
            token = site.run("token", campaign, name).strip()
            self.callers.append(Caller(site.url, token, campaign_id))
        self.threads = [threading.Thread(target=self.work, args=[c]) for c in self.callers]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *error):
        self.stopping.set()
        for thread in self.threads:
            thread.join()

    @property
    def failures(self):
        return sum(caller.failures for caller in self.callers)

    def work(self, caller):
        try:
            while not self.stopping.is_set():
                if len(self.acknowledged) >= self.allowance or not self.judge_one(caller):
                    time.sleep(0.1)
        except Exception as error:
            self.errors.append(error)

    def judge_one(self, caller):
        shown = caller.call("next", {})
        if not shown or not shown["document"]:
            return False
        topic, document, key = shown["topic"]["id"], shown["document"]["id"], uuid4()
        grade = self.grades[topic][document]
        answer = {"submission_id": str(key), "topic": topic, "document": document, "grade": grade}
        while not caller.call("judgments", answer):
            if self.stopping.wait(0.1):
                return False
        self.acknowledged[key.hex] = (topic, document, grade)
        return True

    def allow(self, more):
        self.allowance = len(self.acknowledged) + more

    def reach(self, count):
        self.allowance = max(self.allowance, count)
        wait_for(lambda: self.errors or len(self.acknowledged) >= count, seconds=120)
        assert not self.errors

    def judge(self, more):
        self.reach(len(self.acknowledged) + more)
