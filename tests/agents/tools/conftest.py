import pytest

from tests.standins.store import Store


@pytest.fixture
def store(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Store() as stand_in:
        yield stand_in
