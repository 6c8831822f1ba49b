"""The Compose file, run as separate processes: `pytest tests/deploy/rehearsal.py`.

It needs docker-compose, caddy and wget, and takes minutes, so `make test` leaves it out.
"""

import json
import re
import secrets
import signal
import socket
import ssl
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx2
import pytest
import redis
from websockets.sync.client import connect

from config.probe import STALE_SECONDS
from tests.api import DELIVERY, eventually
from tests.deploy.containers import WEB_ADDRESSES, Containers
from tests.stack import LiveTenant
from tests.standins.dns import DnsStandIn

QUESTION = "qual o prazo de entrega?"
VARIABLES = {
    "OWNER_PASSWORD": secrets.token_hex(8),
    "APP_PASSWORD": secrets.token_hex(8),
    "BALCAO_METRICS_TOKEN": secrets.token_hex(8),
    "BALCAO_ALLOWED_HOSTS": ",".join(WEB_ADDRESSES),  # in a container, each is 127.0.0.1
    "WEB_REPLICAS": 2,
    "REPLY_REPLICAS": 2,
}


@pytest.fixture(scope="module")
def compose():
    with tempfile.TemporaryDirectory(prefix="balcao-") as folder, DnsStandIn(WEB_ADDRESSES) as dns:
        Path(folder).chmod(0o711)
        containers = Containers(Path(folder), dns, **VARIABLES)
        try:
            containers.up()
            yield containers
        finally:
            containers.down()


def browser_of(compose, address="127.0.0.9"):
    transport = httpx2.HTTPTransport(verify=trusting(compose), local_address=address)
    headers = {"Origin": compose.url}
    return httpx2.Client(base_url=compose.url, headers=headers, transport=transport, timeout=60)


def trusting(compose):
    return ssl.create_default_context(cafile=compose.authority)


def replica_of(compose, number):
    """One web process, asked as the proxy would ask it."""
    url = f"http://{WEB_ADDRESSES[number]}:{compose.ports['web']}"
    headers = {"X-Forwarded-Proto": "https"}
    return httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False)


def api_of(compose, client):
    """The first organization, from what the migration printed."""
    welcome = compose.running["migrate"][0].log.read_text()
    labels = {"api_key": "API key", "admin_email": "E-mail", "admin_password": "Password"}
    credentials = {
        name: re.search(rf"{label} +(\S+)", welcome)[1] for name, label in labels.items()
    }

    def send(method, url, body, headers):
        return client.request(method, url, json=body, headers=headers)

    return LiveTenant(send, "default", credentials)


def submit(browser, path, **fields):
    browser.get(path)
    return browser.post(path, data={**fields, "csrfmiddlewaretoken": browser.cookies["csrftoken"]})


@pytest.fixture(scope="module")
def shop(compose):
    shop = api_of(compose, browser_of(compose))
    shop.configure(inbox_debounce_ms=500, chat_enabled=True, chat_origins=["https://shop.example"])
    shop.learn(*DELIVERY)
    return shop


@pytest.fixture(scope="module")
def admin(compose, shop):
    browser = browser_of(compose)
    assert submit(browser, "/login/", username=shop.email, password=shop.password).is_redirect
    return browser


def test_a_message_to_one_web_reaches_a_socket_on_the_other_and_is_answered_once(
    compose, shop, admin
):
    cookie = {"Cookie": f"sessionid={admin.cookies['sessionid']}"}
    webs = [api_of(compose, replica_of(compose, number)) for number in (0, 1)]
    asked = []
    for web, other in zip(webs, reversed(WEB_ADDRESSES), strict=True):
        url = f"ws://{other}:{compose.ports['web']}/ws/inbox/"
        with connect(url, additional_headers=cookie, proxy=None) as inbox:
            ids = {web.say(QUESTION, f"{other}-{n}") for n in range(10)}
            asked += ids
            while ids:
                ids.discard(json.loads(inbox.recv(timeout=60)).get("conversation_id"))
    for id in asked:
        eventually(lambda id=id: shop.messages(id, "ai"), 120)
    time.sleep(7)  # two sweeps, each a chance to answer again
    for id in asked:
        assert [message["author"] for message in shop.messages(id)] == ["customer", "ai"]
    assert all("conversation_id" in each.log.read_text() for each in compose.running["replies"])

    token = {"Authorization": f"Bearer {VARIABLES['BALCAO_METRICS_TOKEN']}"}
    for client in (replica_of(compose, 0), replica_of(compose, 1), admin):
        figures = client.get("/metrics", headers=token).text
        assert "intake_messages_5m 20.0" in figures and '{outcome="replied"} 20.0' in figures


def test_both_sockets_and_the_embedded_chat_work_over_tls(compose, shop, admin):
    visitor, token = browser_of(compose), secrets.token_hex(32)
    policy = visitor.get("/chat/default/").headers["Content-Security-Policy"]
    assert "https://shop.example" in policy
    body = {"client_id": secrets.token_hex(8), "text": QUESTION}
    assert visitor.post("/chat/default/send/", data=body, headers={"X-Visitor": token}).is_success

    def open_socket(path, **options):
        plain = socket.create_connection(("127.0.0.1", compose.ports["tls"]))
        url = compose.url.replace("https", "wss") + path
        return connect(url, sock=plain, ssl=trusting(compose), origin=compose.url, **options)

    cookie = {"Cookie": f"sessionid={admin.cookies['sessionid']}"}
    with ExitStack() as sockets:
        inbox = sockets.enter_context(open_socket("/ws/inbox/", additional_headers=cookie))
        protocols = ["balcao.chat", token]
        chat = sockets.enter_context(open_socket("/ws/chat/default/", subprotocols=protocols))
        body["client_id"] = secrets.token_hex(8)
        visitor.post("/chat/default/send/", data=body, headers={"X-Visitor": token})
        assert "conversation_id" in inbox.recv(timeout=60) and "changed" in chat.recv(timeout=60)


def test_an_invitation_links_to_the_public_address(compose, admin):
    form = {"email": "bia@example.com", "role": "operator", "every_site": "on"}
    page = submit(admin, "/admin/tenants/invitation/add/", **form).text
    link = re.search(r'id="secret" value="([^"]+)"', page)[1]
    assert link.startswith(f"{compose.url}/")
    assert browser_of(compose).get(link, follow_redirects=True).status_code == 200


def test_a_visitor_is_counted_under_their_own_address_whatever_they_claim(compose, shop):
    valkey = redis.Redis("127.0.0.1", compose.ports["valkey"])
    before = set(valkey.keys("*chat.address.newcomers*"))
    for address in ("127.0.0.21", "127.0.0.22"):
        for claimed in ("192.0.2.1", "192.0.2.2", "192.0.2.3"):
            headers = {"X-Visitor": secrets.token_hex(32), "X-Forwarded-For": claimed}
            body = {"client_id": secrets.token_hex(8), "text": "oi"}
            browser_of(compose, address).post("/chat/default/send/", data=body, headers=headers)
    counted = set(valkey.keys("*chat.address.newcomers*")) - before
    assert [valkey.get(key) for key in counted] == [b"3", b"3"]


def test_a_stalled_worker_or_beat_is_unhealthy_though_its_sibling_is_well(compose):
    (stalled, sibling), (beat,) = compose.running["replies"], compose.running["beat"]
    try:
        for container in (stalled, beat):
            container.process.send_signal(signal.SIGSTOP)
        time.sleep(STALE_SECONDS + 2)
        assert [each.is_healthy() for each in (stalled, beat, sibling)] == [False, False, True]
    finally:
        for container in (stalled, beat):
            container.process.send_signal(signal.SIGCONT)
    eventually(lambda: stalled.is_healthy() and beat.is_healthy())


def test_with_one_web_killed_the_proxy_loses_no_request(compose, shop):
    compose.running["web"][0].process.kill()
    compose.running["web"][0].process.wait()
    assert len({shop.say("oi", f"later-{n}") for n in range(6)}) == 6


def test_workers_are_unhealthy_without_the_broker_and_recover_with_it(compose):
    workers = [each for name in ("replies", "background", "beat") for each in compose.running[name]]
    compose.running["valkey"][0].process.kill()
    eventually(lambda: not any(each.is_healthy() for each in workers), 90)
    compose.running["valkey"][0] = compose.start("valkey")
    eventually(lambda: all(each.is_healthy() for each in workers), 120)


def test_the_proxy_logs_no_address_or_header_of_a_failed_request(compose):
    compose.running["web"][1].process.kill()
    compose.running["web"][1].process.wait()
    failed = browser_of(compose).get("/join/?token=zebra", headers={"X-Visitor": "zebra"})
    log = compose.running["proxy"][0].log.read_text()
    assert failed.status_code == 502 and '"status":502' in log and "zebra" not in log
