import pytest

from tests.standins.receiver import Receiver


@pytest.fixture
def other(settings):
    """A second receiver, not yet subscribed."""
    settings.ALLOW_PRIVATE_URLS = True
    with Receiver() as receiver:
        yield receiver
