"""uvicorn's fast parser keeps an address or a header of any size in memory. This one stops."""

import json

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from tenants.errors import error_body

MAX_HEAD_BYTES = 64 * 1024
# A client that is cut off while sending sees a broken pipe, and never reads the refusal.
DISCARD_SECONDS = 2

MESSAGE = f"The address and the headers are too large: the limit is {MAX_HEAD_BYTES // 1024} kB."
BODY = json.dumps(error_body("too_large", MESSAGE))
REFUSAL = (
    "HTTP/1.1 431 Request Header Fields Too Large\r\n"
    f"content-type: application/json\r\ncontent-length: {len(BODY)}\r\nconnection: close\r\n"
    f"\r\n{BODY}"
).encode()


class HeadLimit(HttpToolsProtocol):
    """Counts what arrives without ending a head or adding to a body, which covers trailers too."""

    _held = 0
    _is_refused = False

    def data_received(self, data: bytes) -> None:
        if self._is_refused:
            return
        self._held += len(data)
        super().data_received(data)
        if self._held > MAX_HEAD_BYTES:
            self._refuse()

    def on_headers_complete(self) -> None:
        self._held = 0
        size = len(self.url) + sum(len(name) + len(value) for name, value in self.headers)
        if size > MAX_HEAD_BYTES:
            self._refuse()
            raise ValueError(MESSAGE)  # the only way to stop the parser
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._held = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._held = 0
        super().on_message_complete()

    def send_400_response(self, msg: str) -> None:
        if not self._is_refused:
            super().send_400_response(msg)

    def _refuse(self) -> None:
        if not (self._is_refused or self.transport.is_closing()):
            self._is_refused = True
            self.transport.write(REFUSAL)
            self.loop.call_later(DISCARD_SECONDS, self.transport.close)
