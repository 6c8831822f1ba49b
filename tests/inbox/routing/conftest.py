import pytest

from tests.inbox.routing.desk import Desk


@pytest.fixture
def desk(acme):
    return Desk(acme)
