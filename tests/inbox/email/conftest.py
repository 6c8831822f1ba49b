import ssl

import pytest
import trustme

from tenants.lib import sockets
from tests.inbox.email.shop import Shop
from tests.inbox.outbox.worker import finish_requests
from tests.standins.imap import PASSWORD, ImapServer
from tests.standins.smtp import SmtpServer


@pytest.fixture
def smtp(settings):
    settings.ALLOW_PRIVATE_URLS = True
    with SmtpServer(PASSWORD) as server:
        yield server
        finish_requests()


@pytest.fixture
def imap(smtp):
    with ImapServer() as server:
        yield server
        finish_requests()


@pytest.fixture
def shop(acme, smtp):
    """Its mail is posted by a forwarder."""
    acme.configure(language="en")
    return Shop(acme, smtp)


@pytest.fixture
def polled(acme, smtp, imap):
    acme.configure(language="en")
    return Shop(acme, smtp, imap)


@pytest.fixture
def certificate(monkeypatch):
    """A server's TLS context for 127.0.0.1. Balcão trusts it once `trust` has been called."""
    authority = trustme.CA()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(trusting)
    context.trust = lambda: monkeypatch.setattr(sockets, "tls_context", lambda: trusting)
    return context
