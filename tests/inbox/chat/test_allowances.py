import socket

import limits
import pytest

from inbox.chat import allowances
from tenants.lib import rates
from tests.inbox.chat.visitor import Visitor, file


@pytest.fixture
def allow(monkeypatch):
    def allow(rate, allowance):
        monkeypatch.setattr(getattr(allowances, rate), "allowance", limits.parse(allowance))

    return allow


def test_a_flood_gets_a_429_and_spares_the_neighbours(visitor, allow):
    allow("ADDRESS_MESSAGES", "31/minute")
    responses = [visitor.send(client_id=str(number)) for number in range(33)]

    assert [response.status_code for response in responses] == [201] * 30 + [429] * 3
    assert 1 <= int(responses[-1]["Retry-After"]) <= 60
    assert visitor.send(client_id="0").status_code == 200
    assert Visitor().send().status_code == 201


def test_200_visitors_share_an_address(visitor):
    assert {Visitor().send().status_code for _ in range(200)} == {201}


@pytest.mark.parametrize(
    "rate", ["ADDRESS_REQUESTS", "ADDRESS_MESSAGES", "ADDRESS_NEWCOMERS", "ADDRESS_KILOBYTES"]
)
def test_fresh_tokens_do_not_stretch_an_addresses_allowance(visitor, allow, rate):
    allow(rate, "2/hour")
    addresses = ["2001:db8::1", "2001:db8::2", "2001:db8::3", "2001:db8:0:1::1"]

    responses = [Visitor(address=address).send(files=[file()]) for address in addresses]

    assert [response.status_code for response in responses] == [201, 201, 429, 201]


def test_too_many_newcomers_do_not_silence_those_already_talking(visitor, allow):
    allow("ADDRESS_NEWCOMERS", "1/hour")
    visitor.say()

    assert Visitor().send().status_code == 429
    assert visitor.send().status_code == 201


def test_past_their_uploads_a_visitor_can_still_write(visitor, allow):
    allow("VISITOR_KILOBYTES", "3/hour")
    visitor.say(files=[file(content=b"x" * 2048)])

    assert visitor.send(files=[file(content=b"x" * 2048)]).status_code == 429
    assert visitor.send().status_code == 201


def test_reading_is_limited_too(visitor, allow):
    allow("VISITOR_REQUESTS", "1/hour")
    allow("ADDRESS_REQUESTS", "2/hour")

    assert [visitor.get("messages").status_code for _ in range(2)] == [200, 429]
    assert visitor.open_page().status_code == 200
    assert visitor.open_page()["Retry-After"]


@pytest.mark.parametrize("hangs", [False, True])
def test_without_valkey_messages_are_accepted_and_still_counted(visitor, allow, monkeypatch, hangs):
    allow("VISITOR_MESSAGES", "2/hour")
    monkeypatch.setattr(rates, "_valkey_rests_until", 0)
    with socket.socket() as valkey:
        valkey.bind(("127.0.0.1", 0))
        if hangs:
            valkey.listen()
        url = f"redis://127.0.0.1:{valkey.getsockname()[1]}"
        monkeypatch.setattr(rates.settings, "REDIS_URL", url)

        assert [visitor.send().status_code for _ in range(3)] == [201, 201, 429]
        assert rates._valkey_rests_until
