"""Connections go only to this file's own listeners. Other addresses are judged, not contacted."""

import contextlib
import socket
import ssl
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tenants.lib import http, sockets
from tenants.lib.addresses import is_public
from tests.api import eventually
from tests.inbox.outbox.worker import run_outbox
from tests.standins.receiver import Receiver

OK = b"HTTP/1.1 200 OK\r\n"


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def port_of(listener):
    return listener.getsockname()[1]


def was_contacted(listener):
    listener.setblocking(False)
    with contextlib.suppress(BlockingIOError), listener.accept()[0]:
        return True
    return False


def answer(listener, start, forever=b"", tls=None):
    def serve():
        with contextlib.suppress(OSError), listener.accept()[0] as plain:
            connection = tls.wrap_socket(plain, server_side=True) if tls else plain
            connection.recv(65536)
            connection.sendall(start)
            while forever and not threading.Event().wait(0.01):
                connection.sendall(forever)
            connection.close()

    threading.Thread(target=serve, daemon=True).start()


def get(listener, origin="http://127.0.0.1", **options):
    options = {"seconds": 10, "max_bytes": 100, "public_only": False} | options
    return http.request("GET", f"{origin}:{port_of(listener)}/", headers={}, **options)


def test_addresses_are_classified():
    private = """127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1
        192.0.0.9 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1%lo fc00::1 fec0::1
        ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1
        2002:7f00:1::1 2001::1 2001:db8::1"""
    public = "93.184.216.34 172.32.0.1 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"
    assert [address for address in private.split() if is_public(address)] == []
    assert [address for address in public.split() if not is_public(address)] == []


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_under_any_name(acme, listener, host):
    id = acme.post("webhooks", url=f"http://{host}:{port_of(listener)}/")["id"]
    acme.say("oi")
    run_outbox()
    (delivery,) = acme.get(f"webhooks/{id}/deliveries")["results"]
    assert delivery["status"] == "failed" and "BALCAO_ALLOW_PRIVATE_URLS" in delivery["error"]
    assert not was_contacted(listener)


def test_the_running_stack_works_its_outbox(live):
    shop = live.tenant("en")
    with Receiver() as receiver:
        receiver.subscribe(shop)
        shop.say("hi")
        eventually(lambda: "hi" in receiver.texts)
        shop.ok("DELETE", f"webhooks/{receiver.id}")
    assert eventually(lambda: live.http.get("/healthz").json()["outbox_worker"])


def test_a_name_cannot_move_between_the_check_and_the_connection(listener, monkeypatch):
    with socket.create_server(("127.0.0.2", port_of(listener))) as forbidden:
        answers, look_up = iter(["127.0.0.1", "127.0.0.2"]), socket.getaddrinfo
        monkeypatch.setattr(
            socket,
            "getaddrinfo",
            lambda host, *rest, **named: look_up(next(answers), *rest, **named),
        )
        monkeypatch.setattr(sockets, "is_public", lambda address: address == "127.0.0.1")
        answer(listener, OK + b"\r\n")
        assert get(listener, "http://moving.test", public_only=True).status == 200
        with pytest.raises(http.PrivateAddress):
            get(listener, "http://moving.test", public_only=True)
        assert not was_contacted(forbidden)


def test_proxy_variables_are_ignored(listener, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{port_of(proxy)}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        answer(listener, OK + b"\r\nhello")
        assert get(listener).body == b"hello" and not was_contacted(proxy)


@pytest.mark.parametrize("start", [OK + b"X-Slow: ", OK + b"\r\n"], ids=["headers", "body"])
def test_a_reply_that_drips_is_cut_off(listener, start):
    answer(listener, start, forever=b".")
    with pytest.raises(http.NoAnswer):
        get(listener, seconds=0.3, max_bytes=10**6)


def test_an_endless_body_is_not_read(listener):
    answer(listener, OK + b"\r\n", forever=b"." * 1000)
    with pytest.raises(http.TooLong):
        get(listener)
    answer(listener, OK + b"\r\n", forever=b"." * 1000)
    assert get(listener, max_bytes=0).status == 200


def test_half_a_body_is_no_answer(listener):
    answer(listener, OK + b"Content-Length: 50\r\n\r\nhalf")
    with pytest.raises(http.NoAnswer):
        get(listener)


def test_https_checks_the_certificate_against_the_name(listener, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    dates = now - timedelta(days=1), now + timedelta(days=1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *dates).add_extension(
        x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "server.pem"
    file.write_bytes(
        certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        + key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(file)

    def get_securely(host):
        answer(listener, OK + b"Content-Length: 5\r\n\r\nhello", tls=tls)
        return get(listener, f"https://{host}")

    with pytest.raises(http.BadCertificate):
        get_securely("localhost")
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trusting.load_verify_locations(file)
    monkeypatch.setattr(sockets, "tls_context", lambda: trusting)
    assert get_securely("localhost").body == b"hello"
    with pytest.raises(http.BadCertificate):
        get_securely("127.0.0.1")
