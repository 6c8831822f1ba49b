import pytest

from tests.standins.receiver import Receiver


@pytest.fixture
def admin(acme):
    acme.configure(language="en")
    return acme.browser()


@pytest.fixture
def receiver(acme, settings):
    settings.ALLOW_PRIVATE_URLS = True
    with Receiver() as receiver:
        yield receiver.subscribe(acme)
