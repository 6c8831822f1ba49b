"""The `web` command's own server settings, around an application that says what it was told."""

import asyncio

import pytest
import uvicorn

from config.management.commands.web import Command


@pytest.mark.parametrize(
    ("trusted", "peer", "address", "scheme"),
    [
        ([], "127.0.0.1", "127.0.0.1", "https"),
        ([], "192.0.2.7", "192.0.2.7", "http"),
        (["127.0.0.1"], "127.0.0.1", "203.0.113.9", "https"),
        (["192.0.2.0/24"], "192.0.2.7", "203.0.113.9", "https"),
        (["192.0.2.0/24"], "127.0.0.1", "127.0.0.1", "https"),
        (["192.0.2.0/24", " 203.0.113.9"], "192.0.2.7", "198.51.100.1", "https"),
    ],
)
def test_only_a_trusted_proxy_names_the_address(
    database, monkeypatch, trusted, peer, address, scheme
):
    told = {}

    async def application(scope, receive, send):
        told.update(scope)

    def serve_one_request(application, **options):
        config = uvicorn.Config(application, **options)
        config.load()
        headers = [
            (b"x-forwarded-for", b"198.51.100.1, 203.0.113.9"),
            (b"x-forwarded-proto", b"https"),
        ]
        scope = {"type": "http", "scheme": "http", "client": (peer, 1), "headers": headers}
        asyncio.run(config.loaded_app(scope, None, None))

    monkeypatch.setattr("config.asgi.application", application)
    monkeypatch.setattr("django.conf.settings.TRUSTED_PROXIES", trusted)
    monkeypatch.setattr(uvicorn, "run", serve_one_request)

    Command().handle(host="127.0.0.1", port=0)

    assert (told["client"][0], told["scheme"]) == (address, scheme)
