import re
from html import unescape
from types import SimpleNamespace

import pytest

from judging.desk.rendering import render_document
from judging.imports.staging import start_import
from judging.jobs.background import run_due_jobs
from judging.models import Campaign
from tests.support.media import read_colour, write_shop
from tests.support.track import as_uploads


@pytest.fixture
def open_shop(make_campaign):
    return lambda files, **options: make_campaign(track=SimpleNamespace(files=files), **options)


@pytest.fixture
def upload_shop(db):
    def upload(files):
        campaign = Campaign.objects.create(name="shop", strategy="depth", targets=[8])
        start_import(campaign, as_uploads(files))
        run_due_jobs(queue="imports")
        campaign.refresh_from_db()
        return campaign

    return upload


@pytest.fixture
def shop(open_shop, tmp_path):
    return open_shop(write_shop(tmp_path))


@pytest.fixture
def colours():
    """The colour of each image that a document shows."""

    def read(campaign, key):
        html = unescape(render_document(campaign.documents.get(key=key)))
        digests = re.findall(r"/images/(\w+)/", html)
        return [read_colour(campaign.images.get(digest=each).content) for each in digests]

    return read
