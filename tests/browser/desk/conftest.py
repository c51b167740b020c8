import pytest

from tests.support.desk import Desk, judging_site


@pytest.fixture(scope="module")
def site(tmp_path_factory, new_environment):
    with judging_site(tmp_path_factory.mktemp("desk"), **new_environment()) as site:
        yield site


@pytest.fixture
def desk(site, page):
    return Desk(site, page).sign_in().start()
