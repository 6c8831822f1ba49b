"""One HTTP request, bounded in time and in bytes read.

It is built on http.client because of what that leaves out: redirects, proxy variables,
decompression, retries, and connections kept alive, whose failure would leave a send in doubt.
"""

import http.client
import time
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, urlsplit

from tenants.lib.sockets import BadCertificate as BadCertificate
from tenants.lib.sockets import NotConnected as NotConnected
from tenants.lib.sockets import PrivateAddress as PrivateAddress
from tenants.lib.sockets import connect, cut_at, secure
from tenants.postgres.pool import release_connection

PORTS = {"http": 80, "https": 443}
URL_PUNCTUATION = "%/?:@!$&'()*+,;=~[]"


class NoAnswer(Exception):
    """The request may or may not have arrived."""


class TooLong(NoAnswer):
    pass


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    retry_after: int
    location: str = ""
    headers: tuple[tuple[str, str], ...] = ()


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
    with connect(host, port, deadline, public_only) as plain, cut_at(deadline, plain) as was_cut:
        connection = http.client.HTTPConnection(host, port)
        connection.default_port = PORTS[parts.scheme]
        connection.sock = secure(plain, host) if parts.scheme == "https" else plain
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
    seconds = int(wait) if wait.isdecimal() and len(wait) < 9 else 0
    location = response.headers.get("Location", "")
    return Response(response.status, body, seconds, location, tuple(response.getheaders()))
