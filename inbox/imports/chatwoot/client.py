"""Requests to one Chatwoot account, patient with its rate limit and its faults."""

import json
import re
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from time import sleep
from urllib.parse import urlencode, urljoin, urlsplit

from django.conf import settings

from inbox.attachments import MAX_ATTACHED_BYTES, MAX_ATTACHED_MEGABYTES
from tenants.errors import Refused
from tenants.lib import http
from tenants.lib.addresses import is_public
from tenants.lib.lenient_json import LenientJson

SECONDS = 120
MAX_PAGE_BYTES = 64 * 1024 * 1024
WAITS_AFTER_FAULTS = (0.5, 1, 2, 4, 8)
SHORT_WAITS = (0.5, 1)
# Chatwoot counts requests by the minute, and by default does not say how long to wait.
WAITS_WHEN_LIMITED = (1, 2, 4, 8, 15, 30, *[60] * 10)
LONGEST_WAIT_SECONDS = 3600
REDIRECTS = (301, 302, 303, 307, 308)
MAX_REDIRECTS = 5
# What follows the server's own address in one that was copied from a browser.
PAGE_OF_THE_APP = re.compile(r"/(?:app/(?:accounts|login)|api/v1)(?:/.*)?$|/app$")


class Failed(Exception):
    """One request. Its text never quotes the server, which could repeat the token."""

    def __init__(self, reason: str, status: int = 0) -> None:
        super().__init__(reason)
        self.status = status


class Chatwoot:
    def __init__(
        self, url: str, account: int, token: str, on_wait: Callable[[float], None] | None = None
    ) -> None:
        self.url, self.account, self.on_wait = _server_in(url), account, on_wait
        if not re.fullmatch(r"[!-~]+", token):
            raise Refused("token", "Set CHATWOOT_TOKEN to an administrator's access token.")
        self._token, self._header = token, "api_access_token"

    def check_access(self) -> None:
        try:
            self._open_conversations()
        except Failed as failure:
            raise Refused("no_access", self._explain(failure)) from None

    def get(self, path: str, **query: object) -> LenientJson:
        return self._get(path, query, WAITS_AFTER_FAULTS)

    def download(self, url: str) -> bytes:
        """With no token: a file's address is signed, and leads on to a storage service."""
        public_only = not (settings.ALLOW_PRIVATE_URLS or self._is_private)
        address = self.url
        for _redirect in range(MAX_REDIRECTS):
            try:
                address = urljoin(address, url)
                response = self._request(address, {}, MAX_ATTACHED_BYTES, SHORT_WAITS, public_only)
            except ValueError:
                raise Failed("its address is malformed") from None
            except http.TooLong:
                raise Failed(f"it is over {MAX_ATTACHED_MEGABYTES} MB") from None
            if response.status not in REDIRECTS:
                return _body_of(response)
            url = response.location
        raise Failed("it redirects without end")

    def _open_conversations(self) -> None:
        try:
            answer = self._get("conversations", {"status": "all", "page": 1}, SHORT_WAITS)
        except Failed as failure:
            if failure.status != 401 or "-" in self._header:
                raise
            # nginx drops a header with underscores, and Chatwoot reads this spelling too.
            self._header = "api-access-token"
            return self._open_conversations()
        if not answer["data"]["payload"] and not answer["payload"]:
            raise Failed("its answer lists no conversations")
        return None

    def _explain(self, failure: Failed) -> str:
        if failure.status in (401, 403):
            return (
                f"Chatwoot refused the token for account {self.account}. Check --account, and that "
                "CHATWOOT_TOKEN is the access token of one of its administrators."
            )
        if failure.status == 404:
            return (
                f"There is no Chatwoot account {self.account} at {self.url}. Check --url, and "
                "--account, which is the number after /app/accounts/ in your browser."
            )
        if failure.status in REDIRECTS:
            return f"{self.url} redirects elsewhere. Give --url as your browser ends up showing it."
        return f"Chatwoot could not be read at {self.url}: {failure}. Check --url."

    def _get(self, path: str, query: dict[str, object], waits: tuple[float, ...]) -> LenientJson:
        url = f"{self.url}/api/v1/accounts/{self.account}/{path}?{urlencode(query)}".rstrip("?")
        headers = {self._header: self._token, "Accept": "application/json"}
        try:
            response = self._request(url, headers, MAX_PAGE_BYTES, waits, public_only=False)
            return LenientJson(json.loads(_body_of(response)))
        except http.TooLong:
            raise Failed("its answer is too long") from None
        except (ValueError, RecursionError):
            raise Failed("its answer is not JSON") from None

    def _request(
        self,
        url: str,
        headers: dict[str, str],
        max_bytes: int,
        waits: tuple[float, ...],
        public_only: bool,
    ) -> http.Response:
        after_faults, when_limited = iter(waits), iter(WAITS_WHEN_LIMITED)
        while True:
            response = _attempt(url, headers, max_bytes, public_only)
            status = response.status if response else 0
            if response and status != 429 and status < 500:
                return response
            wait = next(when_limited if status == 429 else after_faults, None)
            if wait is None:
                raise Failed(f"HTTP {status}" if status else "the server did not answer", status)
            wait = min(response.retry_after if response else 0, LONGEST_WAIT_SECONDS) or wait
            if self.on_wait:
                self.on_wait(wait)
            sleep(wait)

    @cached_property
    def _is_private(self) -> bool:
        """Only a Chatwoot inside the network may send us to files inside it."""
        with suppress(OSError):
            found = socket.getaddrinfo(urlsplit(self.url).hostname, None)
            return not any(is_public(str(entry[4][0])) for entry in found)
        return False


def _attempt(
    url: str, headers: dict[str, str], max_bytes: int, public_only: bool
) -> http.Response | None:
    try:
        return http.request(
            "GET",
            url,
            headers=headers,
            seconds=SECONDS,
            max_bytes=max_bytes,
            public_only=public_only,
        )
    except http.BadCertificate:
        raise Failed("its TLS certificate is not trusted") from None
    except http.PrivateAddress:
        raise Failed("it is at a private address") from None
    except http.TooLong:
        raise
    except (http.NotConnected, http.NoAnswer):
        return None


def _body_of(response: http.Response) -> bytes:
    if response.status != 200:
        raise Failed(f"HTTP {response.status}", response.status)
    return response.body


def _server_in(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url.strip())
        if parts.scheme in http.PORTS and parts.hostname and parts.port != 0 and not parts.username:
            path = PAGE_OF_THE_APP.sub("", parts.path.rstrip("/"))
            return f"{parts.scheme}://{parts.netloc.lower()}{path}"
    raise Refused("url", "Give --url as https://chatwoot.example.com, with no password in it.")
