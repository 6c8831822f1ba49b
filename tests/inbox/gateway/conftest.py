import pytest

from tests.inbox.gateway.caller import Caller
from tests.inbox.outbox.worker import finish_requests
from tests.standins.gateway import GatewayStandIn


@pytest.fixture
def hook(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with GatewayStandIn() as stand_in:
        yield stand_in
        finish_requests()


@pytest.fixture
def gateway(acme, hook):
    acme.configure(language="en")
    return Caller(acme, hook.url)
