"""Endless requests for each way that a customer's message can come in."""

import itertools
import json
from collections.abc import Iterator
from urllib.parse import urlsplit

from benchmarks.production.load import request
from tests.stack import LiveTenant
from tests.standins import whatsapp

RETURNING_CUSTOMERS = 400
TEXT = "Olá, comprei uma cafeteira na semana passada e ela ainda não chegou. Pedido %d."
# Not a picture: the worker would go on reading those all through the later measurements.
FILE = bytes(20_000)
JSON = {"Content-Type": "application/json"}
BOUNDARY = "BoUnDaRy"
FORM = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}

_serial = itertools.count()


def by_api(shop: LiveTenant, *, returning: bool = True) -> Iterator[bytes]:
    for n, customer in _messages():
        contact = {"external_id": f"r{customer}" if returning else f"n{n}", "name": "Ana Fictícia"}
        body = {"contact": contact, "text": TEXT % n, "external_id": f"m{n}"}
        yield request("/api/v1/messages", json.dumps(body).encode(), JSON | _key_of(shop))


def by_api_with_a_file(shop: LiveTenant) -> Iterator[bytes]:
    for n, customer in _messages():
        fields = {"contact.external_id": f"r{customer}", "text": TEXT % n, "external_id": f"m{n}"}
        yield request("/api/v1/messages", _form(fields, FILE), FORM | _key_of(shop))


def by_chat(shop: LiveTenant) -> Iterator[bytes]:
    """Each visitor claims an address of their own, or the limit for one address would stop it."""
    shop.configure(chat_enabled=True)
    for n, customer in _messages():
        visitor = {"X-Visitor": f"{customer:064x}", "X-Forwarded-For": f"192.0.2.{customer % 250}"}
        body = _form({"client_id": f"m{n}", "text": TEXT % n})
        yield request(f"/chat/{shop.slug}/send/", body, FORM | visitor)


def by_whatsapp(shop: LiveTenant, meta: whatsapp.WhatsAppStandIn) -> Iterator[bytes]:
    path = urlsplit(shop.post("channels", **meta.credentials())["webhook_url"]).path
    for n, customer in _messages():
        person = whatsapp.Person(f"55889{88880000 + customer}", f"BR.{customer}")
        body = whatsapp.body_of(person.says(TEXT % n))
        yield request(path, body, JSON | whatsapp.signed(body))


def _messages() -> Iterator[tuple[int, int]]:
    """A number for the message, and one for its customer."""
    return zip(_serial, itertools.cycle(range(RETURNING_CUSTOMERS)))


def _key_of(shop: LiveTenant) -> dict[str, str]:
    return {"Authorization": f"Bearer {shop.key}"}


def _form(fields: dict[str, str], file: bytes = b"") -> bytes:
    parts = [f'name="{name}"\r\n\r\n{value}'.encode() for name, value in fields.items()]
    if file:
        parts.append(b'name="files"; filename="order.bin"\r\n\r\n' + file)
    opening = f"--{BOUNDARY}\r\nContent-Disposition: form-data; ".encode()
    return b"".join(opening + part + b"\r\n" for part in parts) + f"--{BOUNDARY}--\r\n".encode()
