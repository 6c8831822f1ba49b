"""An organization on the running stack, and ways to send it what an HTTP library would not."""

import contextlib
import http.client
import json
import re
import secrets
import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import httpx2

from tests.stack import Stack

MEGABYTE = 1024 * 1024
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data; boundary=edge"}

Answer = tuple[int | str, str]


@dataclass
class Probe:
    name: str
    status: int | str
    says: str  # a pattern that a clear refusal matches
    send: Callable[[], Answer | None]  # None: ask again
    prepare: Callable[[], object] = lambda: None  # not measured
    process: str = "web"
    seconds: float = 3
    megabytes: int = 100


class Target:
    def __init__(self, stack: Stack) -> None:
        self.stack, self.shop = stack, stack.tenant("en")
        self.shop.configure(chat_enabled=True, agent_mode="off")
        self.conversation = self.shop.say("Hello")
        self.chat = f"/chat/{self.shop.slug}"
        self.visitor = self.new_visitor()
        self.say_in_chat(self.visitor).raise_for_status()
        self.browser = httpx2.Client(base_url=stack.url, trust_env=False, timeout=60)
        self.submit(self.browser, "/login/", username=self.shop.email, password=self.shop.password)

    def new_visitor(self) -> dict[str, str]:
        return {"X-Visitor": secrets.token_hex(32)}

    def say_in_chat(self, visitor: dict[str, str], **options: Any) -> httpx2.Response:
        form = {"client_id": secrets.token_hex(8), "text": "Hello"}
        return self.stack.http.post(f"{self.chat}/send/", data=form, headers=visitor, **options)

    def submit(self, browser: httpx2.Client, path: str, **fields: Any) -> httpx2.Response:
        if "csrftoken" not in browser.cookies:
            browser.get("/login/")
        return browser.post(
            path, data=fields, headers={"X-CSRFToken": browser.cookies["csrftoken"]}
        )

    def api(self, line: str, body: Any = b"", headers: dict[str, str] = JSON) -> Answer:
        method, path = line.split()
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        key = {"Authorization": f"Bearer {self.shop.key}"}
        return self.request(f"{method} /api/v1/{path}", body, headers | key)

    def request(self, line: str, body: bytes | Iterable[bytes], headers: dict[str, str]) -> Answer:
        """Bytes go whole. Anything else goes in chunks, with no length announced."""
        if isinstance(body, bytes):
            headers, parts = {"Content-Length": str(len(body))} | headers, [body]
        else:
            headers, parts = {"Transfer-Encoding": "chunked"} | headers, _in_chunks(body)
        lines = [f"{line} HTTP/1.1", "Host: 127.0.0.1", *map(": ".join, headers.items())]
        return self.raw("\r\n".join([*lines, "", ""]).encode(), parts)

    def raw(self, start: bytes, rest: Iterable[bytes]) -> Answer:
        with socket.create_connection(("127.0.0.1", self.stack.port), timeout=90) as connection:
            with contextlib.suppress(ConnectionError):  # it may answer before it has read it all
                connection.sendall(start)
                for part in rest:
                    connection.sendall(part)
            response = http.client.HTTPResponse(connection)
            try:
                response.begin()
                return response.status, response.read().decode()
            except OSError as error:
                return type(error).__name__, ""


def multipart(*parts: tuple[str, bytes]) -> bytes:
    """A name such as `file.pdf` or `files.txt` is sent as a file."""
    encoded = []
    for name, content in parts:
        file = re.fullmatch(r"(files?)\.\w+", name)
        names = f'name="{file[1]}"; filename="{name}"' if file else f'name="{name}"'
        head = f"--edge\r\nContent-Disposition: form-data; {names}\r\n\r\n"
        encoded += [head.encode(), content, b"\r\n"]
    return b"".join([*encoded, b"--edge--\r\n"])


def _in_chunks(parts: Iterable[bytes]) -> Iterable[bytes]:
    for part in parts:
        yield b"%x\r\n%b\r\n" % (len(part), part)
    yield b"0\r\n\r\n"
