"""What IMAP and SMTP share: a checked connection with a deadline, and how it can fail."""

import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from inbox.channels.adapter import CallFailed
from inbox.channels.email.mailbox import Security, Server
from inbox.models import Delivery
from inbox.outbox.outcomes import Problem, as_details
from tenants.lib import sockets
from tenants.lib.text import storable
from tenants.postgres.pool import release_connection

CONNECT_SECONDS = 10


@contextmanager
def connected(server: Server, seconds: float) -> Iterator[socket.socket]:
    """A connection that breaks raises a PENDING failure, so a send must say if it may have left."""
    release_connection()
    now, public_only = time.monotonic(), not settings.ALLOW_PRIVATE_URLS
    try:
        plain = sockets.connect(server.host, server.port, now + CONNECT_SECONDS, public_only)
    except sockets.PrivateAddress:
        raise CallFailed(Delivery.FAILED, Problem.PRIVATE) from None
    except sockets.NotConnected:
        raise CallFailed(Delivery.PENDING, Problem.NO_CONNECTION) from None
    try:
        with plain, sockets.cut_at(now + seconds, plain):
            plain.settimeout(seconds)
            with _secured(plain, server) as secured:
                yield secured
    except ssl.SSLCertVerificationError:
        raise CallFailed(Delivery.FAILED, Problem.CERTIFICATE) from None
    except OSError as error:
        is_plain = isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER"
        if is_plain:
            raise CallFailed(Delivery.FAILED, Problem.NO_TLS) from None
        raise CallFailed(Delivery.PENDING, Problem.NO_ANSWER) from None


def in_words(reply: object) -> str:
    """What a server said, to be shown beside our own explanation."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else str(reply)
    return as_details(storable(text))


def _secured(plain: socket.socket, server: Server) -> socket.socket:
    if server.security != Security.TLS:
        return plain
    return sockets.tls_context().wrap_socket(plain, server_hostname=server.host)
