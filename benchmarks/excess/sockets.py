"""Frames that are too large or too many, and too many sockets."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from benchmarks.excess.target import MEGABYTE, Answer, Probe, Target

Opener = Callable[..., ClientConnection]
TOO_BIG = 1009
FLOOD = 2000


def probes(target: Target) -> Iterator[Probe]:
    url = f"ws://127.0.0.1:{target.stack.port}/ws"
    cookie = {"Cookie": f"sessionid={target.browser.cookies['sessionid']}"}
    protocols = ["balcao.chat", target.visitor["X-Visitor"]]
    inbox = partial(connect, f"{url}/inbox/", additional_headers=cookie, proxy=None)
    chat = partial(connect, f"{url}{target.chat}/", subprotocols=protocols, proxy=None)
    for where, opener in {"Inbox": inbox, "Chat": chat}.items():
        for name, message, compression in [
            ("a frame of 5 kB", "a" * 5000, None),
            ("50 MB, with compression offered", "a" * 50 * MEGABYTE, "deflate"),
            ("5 fragments of 1 kB", ["a" * 1000] * 5, None),
        ]:
            send = partial(_closing, opener, message, compression)
            yield Probe(f"{where} socket, {name}", TOO_BIG, "4096", send)
    yield Probe(f"Inbox socket, {FLOOD} frames", "dropped", "", partial(_flood, inbox))
    yield Probe("Chat, 11 sockets", 429, r"Retry-After: \d", partial(_crowd, chat))


def _closing(opener: Opener, message: str | list[str], compression: str | None) -> Answer:
    with opener(compression=compression) as socket:
        try:
            socket.send(message)
            while True:
                socket.recv(timeout=10)
        except ConnectionClosed as closed:
            return (closed.rcvd.code, closed.rcvd.reason) if closed.rcvd else ("cut off", "")
        except TimeoutError:
            return "left open", ""


def _flood(opener: Opener) -> Answer:
    answered = 0
    with opener(max_queue=None) as socket:
        for _ in range(FLOOD):
            socket.send('{"viewing": null}')
        try:
            while socket.recv(timeout=0.5):
                answered += 1
        except TimeoutError:
            pass
    return "dropped" if 0 < answered < FLOOD / 10 else f"{answered} answered", ""


def _crowd(opener: Opener) -> Answer:
    with ExitStack() as held:
        try:
            for _ in range(11):
                held.enter_context(opener())
        except InvalidStatus as refusal:
            return refusal.response.status_code, str(refusal.response.headers).title()
    return "all opened", ""
