"""What a proxy on this machine is believed about, without being named as trusted."""

from typing import Any

from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware


class SchemeFromLocalProxy:
    """Takes X-Forwarded-Proto from the given hosts, and never the client's address.

    Forms behind a TLS proxy need the scheme. But a proxy that passes on whatever X-Forwarded-For
    it was sent would let anyone pick the address that their attempts are counted under.
    """

    def __init__(self, application: Any, hosts: str) -> None:
        self.application = ProxyHeadersMiddleware(application, hosts)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        headers = [pair for pair in scope["headers"] if pair[0] != b"x-forwarded-for"]
        await self.application(scope | {"headers": headers}, receive, send)
