"""With rediss://, every client checks the server's certificate and its name."""

import asyncio
import contextlib
import runpy
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import Celery
from channels_redis.core import RedisChannelLayer
from kombu.exceptions import OperationalError
from redis import RedisError

import config.settings
from config.ops.heartbeats import broker
from tenants.lib import rates


def send_a_task(given):
    app = Celery(set_as_current=False)
    app.config_from_object(given, namespace="CELERY")
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)


def send_an_event(given):
    layer = RedisChannelLayer(**given["CHANNEL_LAYERS"]["default"]["CONFIG"])
    asyncio.run(layer.group_send("group", {"type": "event"}))


def count_a_request(given):
    rates.Rate("test", "1000/minute").spend("key")


def check_health(given):
    broker.__wrapped__().ping()


@pytest.fixture(scope="module")
def certificate(tmp_path_factory, require_program):
    """Self-signed, for the name `localhost`, with its key."""
    file = tmp_path_factory.mktemp("tls") / "localhost.pem"
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost"
    options = ["-addext", "subjectAltName=DNS:localhost", "-keyout", file, "-out", file]
    subprocess.run([require_program("openssl"), *request.split(), *options], check=True)
    return file


def hears_a_command(listener, certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    with listener:
        client, _address = listener.accept()
    with contextlib.suppress(OSError), context.wrap_socket(client, server_side=True) as secure:
        return bool(secure.recv(100))
    return False


@pytest.mark.parametrize("use", [send_a_task, send_an_event, count_a_request, check_health])
@pytest.mark.parametrize(
    ("url", "is_authority", "is_trusted"),
    [
        ("rediss://localhost:{port}/0", False, False),
        ("rediss://127.0.0.1:{port}/0", True, False),
        ("rediss://localhost:{port}/0", True, True),
        ("rediss://127.0.0.1:{port}/0?ssl_ca_certs={file}", False, False),
        ("rediss://localhost:{port}/0?ssl_ca_certs={file}", False, True),
    ],
)
def test_only_a_trusted_server_is_spoken_to(
    use, url, is_authority, is_trusted, certificate, settings, monkeypatch
):
    listener = socket.create_server(("127.0.0.1", 0))
    listener.settimeout(30)
    settings.REDIS_URL = url.format(port=listener.getsockname()[1], file=certificate)
    monkeypatch.setenv("REDIS_URL", settings.REDIS_URL)
    monkeypatch.setattr("config.logs.configure", lambda level: {})
    monkeypatch.setattr(rates, "_valkey_rests_until", 0)
    monkeypatch.setattr(rates, "TIMEOUT_SECONDS", 30)
    if is_authority:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with ThreadPoolExecutor(1) as server:
        heard = server.submit(hears_a_command, listener, certificate)
        with contextlib.suppress(RedisError, OperationalError):  # it hangs up on everyone
            use(runpy.run_path(config.settings.__file__))
        assert heard.result() == is_trusted
