"""Requests that are too large, too long, too deep or in too many parts."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import repeat

from benchmarks.excess.target import FORM, JSON, MEGABYTE, MULTIPART, Probe, Target, multipart

FILLING = b"a" * MEGABYTE
SENDER = {"contact": {"external_id": "ana"}}
SENDER_PART = ("contact.external_id", b"ana")
NAMELESS_PARTS = b"--edge\r\n\r\n\r\n" * 1_500_000


def probes(target: Target) -> Iterator[Probe]:
    for kind in (_heads, _bodies, _json, _fields, _forms, _pages):
        for name, status, says, *call in kind(target):
            yield Probe(name, status, says, partial(*call))


def _heads(target: Target) -> Iterator[tuple]:
    start, get = b"GET /login/ HTTP/1.1\r\nHost: 127.0.0.1\r\n", target.request
    yield "Address, 100 kB", 431, "64 kB", get, f"GET /login/?{'a' * 100_000}", b"", {}
    yield "Header, 100 kB", 431, "64 kB", get, "GET /login/", b"", {"Cookie": "a" * 100_000}
    yield "Header, 200 MB", 431, "64 kB", target.raw, start + b"X: ", repeat(FILLING, 200)
    yield "Headers, 2 million", 431, "64 kB", target.raw, start, [b"X: a\r\n" * 2_000_000, b"\r\n"]
    chunked = start + b"Transfer-Encoding: chunked\r\n\r\n0\r\nX: "
    yield "Trailer, 200 MB", 431, "64 kB", target.raw, chunked, repeat(FILLING, 200)
    yield "Query, 5,000 parameters", 400, "1,?000", target.api, f"GET sites?{'a=1&' * 5000}"
    semicolons = {"Content-Type": 'text/plain; a="' + ";" * 60_000}
    yield "Content type, 60 kB", 431, "1024", target.api, "POST messages", b"{}", semicolons
    accept = {"Accept": semicolons["Content-Type"]}
    yield "Accept, 60 kB", 431, "1024", target.api, "GET sites", b"", accept


def _bodies(target: Target) -> Iterator[tuple]:
    api, post = target.api, "POST messages"
    announced = JSON | {"Content-Length": str(10**12), "Expect": "100-continue"}
    yield "JSON, 3 MB", 413, "2 MB", api, post, FILLING * 3
    yield "JSON, 1 TB announced", 413, "2 MB", api, post, b"", announced
    yield "JSON, 300 MB in chunks", 413, "2 MB", api, post, repeat(FILLING, 300)
    yield "Document as JSON, 45 MB", 413, "2 MB", api, "POST documents", {"text": "a" * 45_000_000}
    yield "Document, 300 MB", 413, "50 MB", api, "POST documents", repeat(FILLING, 300), MULTIPART
    barely = multipart(("file.txt", FILLING * 50 + b"a"))
    yield "Document, 50 MB and a byte", 413, "50 MB", api, "POST documents", barely, MULTIPART
    yield (
        "WhatsApp update, 5 MB",
        413,
        "MB",
        target.request,
        "POST /channels/a/b",
        FILLING * 5,
        JSON,
    )


def _json(target: Target) -> Iterator[tuple]:
    post = partial(target.api, "POST messages")
    ask = partial(target.api, "POST rag/query")
    yield "JSON, 21 levels", 400, "20 levels", post, b'{"a":' * 21 + b"1" + b"}" * 21
    yield "JSON, 2 million levels", 400, "20 levels", post, b"[" * 2_000_000
    yield "JSON, 690,000 empty lists", 400, "required", post, b'{"a":[' + b"[]," * 690_000 + b"0]}"
    yield "Number, a million digits", 400, "digits", ask, b'{"top_k":' + b"9" * 1_000_000 + b"}"
    yield "Number, 1e999", 400, "min_score", ask, b'{"question":"a","min_score":1e999}'
    yield "Number, 400 digits", 400, "min_score", ask, {"question": "a", "min_score": 10**400}
    yield "Id, 4,000 digits", 404, "not_found", target.api, f"GET conversations/{'9' * 4000}"
    yield "Cursor, 30 digits", 400, "cursor", target.api, f"GET conversations?cursor={'9' * 30}"


def _fields(target: Target) -> Iterator[tuple]:
    api, one = target.api, f"conversations/{target.conversation}"
    many = [1] * 600_000
    yield "Message text", 400, "16000", api, "POST messages", SENDER | {"text": "a" * 2_000_000}
    yield "External id", 400, "255", api, "POST messages", {"contact": {"external_id": "a" * 256}}
    yield "Question", 400, "2000", api, "POST rag/query", {"question": "a" * 2001}
    yield "Results of a search", 400, "50", api, "POST rag/query", {"question": "a", "top_k": 51}
    yield "Search in the inbox", 400, "200", api, f"GET conversations?q={'a' * 201}"
    yield (
        "Conversations at once, 600,000",
        400,
        "200",
        api,
        "POST conversations/bulk",
        {"ids": many},
    )
    yield "Labels at once, 400,000", 400, "100", api, f"PATCH {one}", {"labels": ["a"] * 400_000}
    yield "Snooze", 400, "a year", api, f"PATCH {one}", {"snoozed_until": "9999-12-31T23:59:59Z"}
    days = {"holidays": ["2030-01-01"] * 140_000}
    yield "Holidays, 140,000", 400, "366", api, "PATCH settings", days
    days = {"opening_days": ["mon"] * 290_000}
    yield "Working days, 290,000", 400, "1000", api, "PATCH settings", days
    yield "Instructions", 400, "8000", api, "PATCH settings", {"agent_instructions": "a" * 8001}
    key = {"name": "a", "role": "client", "sites": ["a"] * 400_000}
    yield "Sites of a key, 400,000", 400, "200", api, "POST keys", key
    values = json.dumps({"name": "a", "parameters": dict.fromkeys(range(120_000), "a")}).encode()
    yield "Template values, 120,000", 400, "1000", api, f"POST {one}/send-template", values


def _forms(target: Target) -> Iterator[tuple]:
    chat = ("client_id", b"1")
    senders = {
        "API": (SENDER_PART, partial(target.api, "POST messages", headers=MULTIPART)),
        "Chat": (
            chat,
            partial(
                target.request, f"POST {target.chat}/send/", headers=MULTIPART | target.visitor
            ),
        ),
    }
    for where, (first, send) in senders.items():
        for name, status, says, parts in [
            ("6 files", 400, "5 files", [("files.txt", b"a")] * 6),
            ("101 files", 400, "100 files", [("files.txt", b"a")] * 101),
            ("20.5 MB of files", 413, "20 MB", [("files.txt", b"a" * (41 * MEGABYTE // 2))]),
            ("25 MB of files", 413, "20 MB", [("files.txt", FILLING * 25)]),
            ("a field of 15 MB", 413, "2 MB", [("text", FILLING * 15)]),
            ("1,001 fields", 400, "1,?000", [("a", b"")] * 1001),
            ("300,000 fields", 400, "1,?000", [("a", b"")] * 300_000),
        ]:
            yield f"{where}, {name}", status, says, send, multipart(first, *parts)
        yield f"{where}, 1.5 million nameless parts", 400, "1,?000", send, NAMELESS_PARTS


def _pages(target: Target) -> Iterator[tuple]:
    def submit(path: str, fields: dict[str, str]) -> tuple[int, str]:
        response = target.submit(target.browser, path, **fields)
        return response.status_code, response.text

    yield "Login form, 3 MB", 413, "2 MB", target.request, "POST /login/", FILLING * 3, FORM
    fields = dict.fromkeys(map(str, range(5000)), "")
    yield "Login form, 5,000 fields", 400, "Bad Request", submit, "/login/", fields
    long = {"username": "a", "password": "a" * 1_000_000}
    yield "Password, a million characters", 200, "1000|do not match", submit, "/login/", long
    reply = f"/inbox/{target.conversation}/send/"
    yield "Operator's reply", 400, "16000", submit, reply, {"text": "a" * 16_001}
