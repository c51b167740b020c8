import re
from html import unescape
from types import SimpleNamespace

import pytest

from judging.desk.rendering import render_document
from tests.support.media import read_colour, write_shop


@pytest.fixture
def open_shop(make_campaign):
    return lambda files, **options: make_campaign(track=SimpleNamespace(files=files), **options)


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
