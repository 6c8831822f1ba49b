"""One HTTP request, bounded in time and in bytes read.

It is built on http.client because of what that leaves out: redirects, proxy variables,
decompression, retries, and connections kept alive, whose failure would leave a send in doubt.
"""

import contextlib
import functools
import http.client
import socket
import ssl
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.parse import SplitResult, quote, urlsplit

from tenants.lib.addresses import is_public
from tenants.postgres.pool import release_connection

PORTS = {"http": 80, "https": 443}
URL_PUNCTUATION = "%/?:@!$&'()*+,;=~[]"


class NotConnected(Exception):
    """Nothing was sent."""


class PrivateAddress(NotConnected):
    pass


class BadCertificate(NotConnected):
    pass


class NoAnswer(Exception):
    """The request may or may not have arrived."""


class TooLong(NoAnswer):
    pass


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: int


def request(
    method: str,
    url: str,
    *,
    headers: dict[str, str],
    body: bytes | None = None,
    seconds: float,
    max_bytes: int,
    public_only: bool,
) -> Response:
    """With `max_bytes` 0 the reply's body is left unread."""
    release_connection()
    deadline = time.monotonic() + seconds
    parts = urlsplit(url)
    if parts.scheme not in PORTS or not parts.hostname:
        raise NotConnected
    host, port = parts.hostname, parts.port or PORTS[parts.scheme]
    with _connect(host, port, deadline, public_only) as plain, _cut_at(deadline, plain) as was_cut:
        connection = http.client.HTTPConnection(host, port)
        connection.default_port = PORTS[parts.scheme]
        connection.sock = _secure(plain, host) if parts.scheme == "https" else plain
        try:
            connection.request(method, _target(parts), body, {"User-Agent": "Balcao", **headers})
            with connection.getresponse() as response:
                reply = _read(response, max_bytes)
        except (OSError, ValueError, http.client.HTTPException):
            raise NoAnswer from None
        finally:
            connection.close()
        if was_cut.is_set():  # to http.client, the cut can look like the reply's end
            raise NoAnswer
        return reply


def _connect(host: str, port: int, deadline: float, public_only: bool) -> socket.socket:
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
def _cut_at(deadline: float, connected: socket.socket) -> Iterator[threading.Event]:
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


def _secure(plain: socket.socket, host: str) -> ssl.SSLSocket:
    try:
        return _tls().wrap_socket(plain, server_hostname=host)
    except ssl.SSLCertVerificationError:
        raise BadCertificate from None
    except OSError:
        raise NotConnected from None


@functools.cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()


def _target(parts: SplitResult) -> str:
    query = f"?{parts.query}" if parts.query else ""
    return quote((parts.path or "/") + query, safe=URL_PUNCTUATION)


def _read(response: http.client.HTTPResponse, max_bytes: int) -> Response:
    body = b""
    if max_bytes:
        if (response.length or 0) > max_bytes:
            raise TooLong
        body = response.read(max_bytes + 1)
        if len(body) > max_bytes:
            raise TooLong
        if response.length:  # it ended before the length that it announced
            raise NoAnswer
    wait = response.headers.get("Retry-After", "")
    return Response(response.status, body, int(wait) if wait.isdecimal() and len(wait) < 9 else 0)


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)
