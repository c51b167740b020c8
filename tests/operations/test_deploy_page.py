"""Runs the commands and the proxy of docs/deploy.md, with only addresses and paths changed."""

import json
import re
import shlex
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPSConnection
from pathlib import Path

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.services import PostgreSQL, Redis, find_program
from tests.support.site import QRELAY, Site, accepts_connections, free_port, wait_for
from tests.support.track import as_uploads

PAGE = (Path(__file__).parents[2] / "docs" / "deploy.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def start_proxy(site, port):
    folder = site.folder
    subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    files = ["-keyout", folder / "key.pem", "-out", folder / "certificate.pem"]
    command = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject, *files]
    subprocess.run(command, check=True, capture_output=True)
    [server] = blocks("nginx")
    server = server.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{site.port}")
    scratch = "".join(
        f"{kind}_temp_path {folder};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/nginx.pid; events {{}} "
        f"http {{ access_log off; {scratch} {server.replace('/etc/ssl/qrelay', str(folder))} }}"
    )
    site.spawn("-e", "stderr", "-c", folder / "nginx.conf", program=find_program("nginx"))
    wait_for(lambda: accepts_connections(port))


def test_documented_deployment_imports_an_upload_and_takes_a_judgment(tmp_path, track):
    settings, first, lasting = blocks("sh")
    port = free_port()
    with PostgreSQL() as database, Redis() as broker:
        environment = dict(re.findall(r"export (\w+)=(.*)", settings))
        ours = {
            "QRELAY_URL": f"https://localhost:{port}",
            "DATABASE_URL": database.url,
            "REDIS_URL": broker.url,
        }
        assert ours.keys() <= environment.keys()
        environment |= ours
        with (
            Site(tmp_path / "web", **environment) as web,
            Site(tmp_path / "far", **environment) as far,
        ):
            assert ours["QRELAY_URL"] in web.run(*shlex.split(first)[1:])
            for machine, line in zip((web, far), lasting.splitlines(), strict=True):
                program, *arguments = shlex.split(line.replace(":8000", f":{web.port}"))
                machine.spawn(*arguments, program=QRELAY.with_name(program))
            start_proxy(web, port)
            trust = ssl.create_default_context(cafile=web.folder / "certificate.pem")
            token = web.run("token", "--owner").strip()

            def call(method, path, body=None, content_type="application/json"):
                headers = {"Authorization": f"Bearer {token}", "Content-Type": content_type}
                with closing(HTTPSConnection("localhost", port, context=trust)) as connection:
                    connection.request(method, path, body, headers)
                    reply = connection.getresponse()
                    return reply.read().decode() if reply.status < 300 else None

            wait_for(lambda: call("GET", "/health/"))
            assert call("GET", "/static/site.css")
            assert call("POST", "/api/campaigns", '{"name": "trial"}')
            upload = encode_multipart(BOUNDARY, as_uploads(track.files))
            assert call("POST", "/api/campaigns/1/imports", upload, MULTIPART_CONTENT)

            def take():
                shown = json.loads(call("POST", "/api/campaigns/1/next"))
                return shown["document"] and (shown["topic"]["id"], shown["document"]["id"])

            topic, document = wait_for(take)
            answer = {"topic": topic, "document": document, "grade": 2, "submission_id": "0" * 32}
            assert call("POST", "/api/campaigns/1/judgments", json.dumps(answer))
            assert call("GET", "/api/campaigns/1/exports/qrels") == f"{topic} 0 {document} 2\n"
            wait_for(lambda: json.loads(call("GET", "/api/campaigns/1/estimates"))["judged"] == 1)
