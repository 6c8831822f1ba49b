"""One request to a website, and what its status and headers mean."""

import codecs
import contextlib
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus

import webencodings
from django.conf import settings
from django.utils.http import parse_http_date_safe

from retrieval.extraction.limits import MEGABYTE
from retrieval.sources.addresses import resolve
from retrieval.sources.outcomes import Outcome
from tenants.lib import http

USER_AGENT = "Balcao"
SECONDS = 25
MAX_BYTES = 20 * MEGABYTE
MAX_REDIRECTS = 6
ACCEPT = "text/html, application/xhtml+xml, application/pdf, */*;q=0.5"
CONDITIONS = {"etag": "If-None-Match", "last_modified": "If-Modified-Since"}
BY_STATUS = {
    **dict.fromkeys([301, 308], Outcome.MOVED),
    **dict.fromkeys([302, 303, 307], Outcome.REDIRECTED),
    304: Outcome.UNCHANGED,
    401: Outcome.LOGIN,
    403: Outcome.BLOCKED,
    **dict.fromkeys([404, 410], Outcome.GONE),
    **dict.fromkeys([429, 502, 503, 504], Outcome.BUSY),
}
REDIRECTS = (Outcome.MOVED, Outcome.REDIRECTED)


@dataclass(frozen=True)
class Fetched:
    url: str
    outcome: Outcome | None = None  # None if there is a body to read
    detail: str = ""  # the status, or where a redirect leads
    body: bytes = b""
    headers: Message = field(default_factory=Message)

    @property
    def retry_after(self) -> float:
        asked = self.headers.get("Retry-After", "").strip()
        if asked.isdecimal():
            return float(asked)
        return max((parse_http_date_safe(asked) or 0) - time.time(), 0)

    @property
    def validators(self) -> dict[str, str]:
        sent = {name: self.headers.get(name.replace("_", "-"), "") for name in CONDITIONS}
        # A date counts whole seconds, so a page may change again within the one that it names.
        if sent["last_modified"] == self.headers.get("Date"):
            del sent["last_modified"]
        return {name: value for name, value in sent.items() if value and value.isprintable()}

    @property
    def self_describing_body(self) -> bytes:
        """A stored file has no header to name its charset, so it becomes UTF-8 with a mark."""
        encoding = webencodings.lookup(self.headers.get_content_charset() or "")
        has_mark = self.body.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        if encoding and not has_mark:
            with contextlib.suppress(UnicodeError):  # the header is wrong, and the reader guesses
                return str(encoding.codec_info.decode(self.body)[0]).encode("utf-8-sig")
        return self.body


def fetch(
    url: str, *, follows: Callable[[str], bool], validators: dict[str, str] | None = None
) -> Fetched:
    """A redirect that `follows` declines is returned. Each address is judged as it is opened."""
    known = validators or {}
    headers = {header: known[name] for name, header in CONDITIONS.items() if name in known}
    deadline = time.monotonic() + SECONDS
    for _hop in range(MAX_REDIRECTS):
        fetched = _get(url, headers, deadline - time.monotonic())
        if fetched.outcome not in REDIRECTS or not follows(fetched.detail):
            return fetched
        url = fetched.detail
    return Fetched(url, Outcome.REDIRECT_LOOP)


def _get(url: str, headers: dict[str, str], seconds: float) -> Fetched:
    try:
        reply = http.request(
            "GET",
            url,
            headers={"User-Agent": USER_AGENT, "Accept": ACCEPT, **headers},
            seconds=seconds,
            max_bytes=MAX_BYTES,
            public_only=not settings.ALLOW_PRIVATE_URLS,
        )
    except http.PrivateAddress:
        return Fetched(url, Outcome.PRIVATE)
    except http.BadCertificate:
        return Fetched(url, Outcome.CERTIFICATE)
    except http.TooLong:
        return Fetched(url, Outcome.TOO_LARGE)
    except (http.NotConnected, http.NoAnswer):
        return Fetched(url, Outcome.UNREACHABLE)
    return _understood(url, reply)


def _understood(url: str, reply: http.Response) -> Fetched:
    headers = Message()
    for name, value in reply.headers:
        headers[name] = value
    status = str(reply.status)
    # Cloudflare and AWS mark their challenges, whatever the status.
    if "cf-mitigated" in headers or "x-amzn-waf-action" in headers:
        return Fetched(url, Outcome.BLOCKED, status)
    if reply.status == HTTPStatus.OK:
        return _unpacked(url, reply.body, headers)
    outcome = BY_STATUS.get(reply.status, Outcome.HTTP_ERROR)
    if outcome not in REDIRECTS:
        return Fetched(url, outcome, status, headers=headers)
    # http.client reads headers as Latin-1, and servers send accents as UTF-8.
    location = reply.location.encode("latin-1").decode(errors="replace")
    target = location and resolve(location, url)
    return Fetched(url, outcome, target) if target else Fetched(url, Outcome.HTTP_ERROR, status)


def _unpacked(url: str, body: bytes, headers: Message) -> Fetched:
    """Sitemaps come gzipped, and some servers compress pages unasked."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES + 1)
        except zlib.error:
            return Fetched(url, Outcome.UNREADABLE)
    if len(body) > MAX_BYTES:
        return Fetched(url, Outcome.TOO_LARGE)
    return Fetched(url, body=body, headers=headers)
