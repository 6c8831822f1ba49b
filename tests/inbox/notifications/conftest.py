import pytest

from tests.inbox.notifications.office import Office


@pytest.fixture
def office(acme):
    office = Office(acme)
    office.employ("ana", "Ana Souza")
    office.employ("bia")
    return office
