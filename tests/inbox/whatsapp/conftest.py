import pytest

from tests.inbox.outbox.worker import finish_requests
from tests.inbox.whatsapp.number import Number
from tests.standins.whatsapp import WhatsAppStandIn


@pytest.fixture(autouse=True)
def meta(settings):
    with WhatsAppStandIn() as stand_in:
        for name, value in stand_in.environment.items():
            setattr(settings, name, value)
        yield stand_in
        finish_requests()


@pytest.fixture
def number(acme, meta):
    acme.configure(language="en")
    return Number(acme, meta)
