"""Connections to servers that users name: to public addresses only, and bounded in time."""

import contextlib
import functools
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tenants.lib.addresses import is_public


class NotConnected(Exception):
    """Nothing was sent."""


class PrivateAddress(NotConnected):
    pass


class BadCertificate(NotConnected):
    pass


def connect(host: str, port: int, deadline: float, public_only: bool) -> socket.socket:
    """The name is looked up once, so the address that was judged is the one connected to."""
    found = _look_up(host, port, deadline)
    allowed = [entry for entry in found if not public_only or is_public(entry[4][0])]
    if not allowed:
        raise PrivateAddress
    for position, (family, kind, protocol, _name, address) in enumerate(allowed):
        with contextlib.suppress(OSError), contextlib.ExitStack() as unless_connected:
            connected = unless_connected.enter_context(socket.socket(family, kind, protocol))
            # A dead first address must leave time for the next.
            connected.settimeout(_left(deadline) / min(len(allowed) - position, 3))
            connected.connect(address)
            connected.settimeout(_left(deadline))
            connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            unless_connected.pop_all()
            return connected
    raise NotConnected


def _look_up(host: str, port: int, deadline: float) -> list[Any]:
    resolver = ThreadPoolExecutor(1)  # getaddrinfo has no timeout of its own
    try:
        found = resolver.submit(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
        return found.result(_left(deadline))
    except (OSError, UnicodeError):
        raise NotConnected from None
    finally:
        resolver.shutdown(wait=False)


@contextlib.contextmanager
def cut_at(deadline: float, connected: socket.socket) -> Iterator[threading.Event]:
    """A socket's timeout starts again with each byte, so a dripping reply would never end."""
    was_cut = threading.Event()
    with connected.dup() as handle:  # TLS takes the original over

        def cut() -> None:
            was_cut.set()
            with contextlib.suppress(OSError):
                handle.shutdown(socket.SHUT_RDWR)

        timer = threading.Timer(_left(deadline), cut)
        timer.start()
        try:
            yield was_cut
        finally:
            timer.cancel()
            timer.join()


def secure(plain: socket.socket, host: str) -> ssl.SSLSocket:
    try:
        return tls_context().wrap_socket(plain, server_hostname=host)
    except ssl.SSLCertVerificationError:
        raise BadCertificate from None
    except OSError:
        raise NotConnected from None


@functools.cache
def tls_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)
