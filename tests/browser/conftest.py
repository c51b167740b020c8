import pytest

from tests.support.desk import Desk


@pytest.fixture
def desk(site, page):
    return Desk(site, page).sign_in().start()
