import subprocess
import sys
from http.client import HTTPConnection

from tests.support.site import Site

PUBLIC_URL = "https://judging.example"


def get(site, **headers):
    connection = HTTPConnection("127.0.0.1", site.port)
    connection.request("GET", "/join/", headers={"Host": "judging.example"} | headers)
    return connection.getresponse()


def test_deployment_checks_are_clean(tmp_path, pytestconfig):
    command = [sys.executable, "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    environment = Site(tmp_path, QRELAY_URL=PUBLIC_URL).environment

    subprocess.run(command, env=environment, cwd=pytestconfig.rootpath, check=True)


def test_behind_a_proxy_only_https_is_served(tmp_path):
    with Site(tmp_path, QRELAY_URL=PUBLIC_URL).start() as site:
        plain, secure = get(site), get(site, **{"X-Forwarded-Proto": "https"})
        misdirected = get(site, Host="other.example")

    assert plain.headers["Location"] == f"{PUBLIC_URL}/join/"
    assert (secure.status, misdirected.status) == (200, 400)
    assert "Secure" in secure.headers["Set-Cookie"]
    assert "max-age" in secure.headers["Strict-Transport-Security"]
    assert secure.headers["Referrer-Policy"] == "same-origin"
