"""Schemathesis makes requests from the OpenAPI schema, valid and not, and checks each reply."""

import re

import pytest

from tests.support.services import PostgreSQL
from tests.support.site import Site

pytest.importorskip("schemathesis")

CONFIGURATION = """
[checks]
enabled = false
not_a_server_error.enabled = true
status_code_conformance.enabled = true
content_type_conformance.enabled = true
response_schema_conformance.enabled = true
negative_data_rejection.enabled = true

# Real ids, so that requests get past the look-ups.
[parameters]
"path.campaign_id" = 1
"path.import_id" = 1
"query.topic" = "1"
"body.topic" = "1"

# Any bytes are a file. The worker, not the request, finds out what is in it.
[[operations]]
include-path = "/api/campaigns/{campaign_id}/imports"
checks.negative_data_rejection.enabled = false
"""


def test_replies_keep_to_the_schema(tmp_path, track):
    """On PostgreSQL, which is the stricter about text and numbers."""
    with PostgreSQL() as database, Site(tmp_path, DATABASE_URL=database.url) as site:
        site.run("create", "trial", *track.arguments, "--qrels", track.qrels, "--budget", 50)
        token = site.run("token", "--owner").strip()
        (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
        site.start()

        tester = site.spawn(
            *("run", f"{site.url}/api/openapi.json", "--header", f"Authorization: Bearer {token}"),
            *("--phases", "coverage,fuzzing"),
            *("--seed", 1, "--max-examples", 15, "--generation-database", "none"),
            program=site.program.with_name("schemathesis"),
        )

        assert tester.wait() == 0, site.log.read_text()[-8000:]
    assert re.search(r"Selected: (\d+)/\1\s+Tested: \1\b", site.log.read_text())
