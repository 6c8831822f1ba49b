import secrets
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from inbox.chat.allowances import VISITOR_SOCKETS
from tests.api import eventually


@pytest.fixture(scope="module")
def organization(live):
    return live.tenant()


@pytest.fixture
def shop(organization):
    organization.configure(chat_enabled=True, agent_mode="off")
    return organization


def write(live, shop, token=None):
    token = token or secrets.token_hex(32)
    body = {"client_id": secrets.token_hex(8), "text": "oi"}
    response = live.http.post(f"/chat/{shop.slug}/send/", data=body, headers={"X-Visitor": token})
    assert response.status_code == 201
    return token


def listen(live, shop, token):
    url = f"ws://127.0.0.1:{live.port}/ws/chat/{shop.slug}/"
    return connect(url, subprotocols=["balcao.chat", token], proxy=None)


def refusal(live, shop, token):
    try:
        with listen(live, shop, token):
            return None
    except InvalidStatus as error:
        return error.response


def events_until_closed(socket):
    events = []
    try:
        while True:
            events.append(socket.recv(timeout=20))
    except ConnectionClosed:
        return events


def test_a_socket_hears_its_own_visitor_until_the_chat_is_turned_off(live, shop):
    ana, bia = write(live, shop), write(live, shop)
    with listen(live, shop, ana) as anas, listen(live, shop, bia) as bias:
        for _ in range(3):
            write(live, shop, ana)
            assert anas.recv(timeout=20) == '{"changed": true}'

        shop.configure(chat_enabled=False)

        events_until_closed(anas)
        assert len(events_until_closed(bias)) <= 1  # that of her own message may come late
    assert refusal(live, shop, ana).status_code == 404
    assert ana not in live.log


def test_only_somebody_who_has_written_gets_a_socket(live, shop):
    assert refusal(live, shop, secrets.token_hex(32)).status_code == 404
    assert refusal(live, shop, "short").status_code == 401


def test_a_visitor_holds_only_so_many_sockets(live, shop):
    token = write(live, shop)
    with ExitStack() as sockets:
        for _ in range(VISITOR_SOCKETS):
            sockets.enter_context(listen(live, shop, token))

        refused = refusal(live, shop, token)

        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "30")
        assert refusal(live, shop, write(live, shop)) is None
    eventually(lambda: refusal(live, shop, token) is None)
