"""`POST /messages` with a key that is already in use: its cost, its refusals and its rate."""

import json

import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from inbox.models import Message

HELLO = {"contact": {"external_id": "ana"}, "text": "olá"}


@pytest.fixture
def program(acme):
    program = acme.with_key("client")
    program.say("oi")
    program.say("oi")  # the key's first use changed its row
    return program


def stored(tenant):
    with tenant.scope():
        return Message.objects.count()


@pytest.mark.parametrize(("contact", "statements"), [("ana", 12), ("someone new", 15)])
def test_a_message_takes_few_statements(program, contact, statements):
    with CaptureQueriesContext(connection) as made:
        program.say("tudo bem?", contact, external_id=contact)
    assert len(made) == statements


def test_a_key_fails_as_soon_as_it_is_revoked(acme, program):
    newest = max(key["id"] for key in acme.get("keys")["results"])
    acme.request("DELETE", f"keys/{newest}")
    for body in (HELLO, {}):
        assert program.request("POST", "messages", body).status_code == 401
    assert stored(acme) == 2


def test_a_repeat_is_answered_as_the_first_was(program):
    first, again = (program.request("POST", "messages", HELLO | {"external_id": "1"}) for _ in "12")
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.content == again.content


@pytest.mark.parametrize(
    ("body", "content_type", "headers", "status"),
    [
        (b"{", "application/json", {}, 400),
        (b"[]", "application/json", {}, 400),
        (b"", "application/json", {}, 400),
        (b'{"text": "\xff"}', "application/json", {}, 400),
        (json.dumps(HELLO | {"text": [5]}), "application/json", {}, 400),
        (json.dumps(HELLO), "text/plain", {}, 415),
        (json.dumps(HELLO), "application/json", {"Accept": "text/html"}, 406),
    ],
)
def test_bad_input_is_explained(acme, program, client, body, content_type, headers, status):
    headers = headers | {"Authorization": f"Bearer {program.key}"}
    response = client.generic("POST", "/api/v1/messages", body, content_type, headers=headers)
    assert (response.status_code, list(response.json())) == (status, ["error"])
    assert stored(acme) == 2


def test_each_request_counts_once(program, settings):
    settings.API_RATE = "3/hour"
    body = HELLO | {"external_id": "1"}
    statuses = [program.request("POST", "messages", body).status_code for _ in range(4)]
    assert statuses == [201, 200, 200, 429]


def test_a_database_that_fails_is_not_asked_twice(program, monkeypatch):
    attempts = []

    def refuse(parameters):
        attempts.append(parameters)
        raise psycopg.OperationalError

    connection.close()
    monkeypatch.setattr(connection, "get_new_connection", refuse)
    response = program.request("POST", "messages", HELLO)
    assert (response.status_code, response.json()["error"]["code"]) == (503, "unavailable")
    assert len(attempts) == 1
