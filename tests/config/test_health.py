import asyncio
import threading
from contextlib import contextmanager, suppress

import httpx2
import psutil
from django.core.handlers.wsgi import WSGIHandler
from django.db import connection

from config.web import health
from config.web.body_limit import BodyLimit
from config.web.bridge import WsgiBridge
from tenants.postgres import pool
from tests.api import eventually


@contextmanager
def frozen_database(home):
    server = psutil.Process(int((home.postgres_data / "postmaster.pid").read_text().split()[0]))
    server.suspend()
    processes = [server, *server.children()]
    try:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.suspend()
        yield
    finally:
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.resume()


def test_it_answers_while_a_frozen_database_holds_every_web_thread(
    acme, settings, client, monkeypatch
):
    monkeypatch.setattr(health, "PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(pool, "PGconn", None)  # its ping would hold the interpreter's lock
    settings.WEB_THREADS = settings.INTAKE_THREADS = 1
    application = BodyLimit(WsgiBridge(WSGIHandler()))
    cookies = {"sessionid": acme.browser().cookies["sessionid"].value}
    connection.close()

    async def ask():
        transport = httpx2.ASGITransport(application)
        async with httpx2.AsyncClient(
            transport=transport, base_url="http://localhost", cookies=cookies
        ) as http:
            http.headers["Authorization"] = f"Bearer {acme.key}"
            with frozen_database(settings.HOME):
                stuck = asyncio.gather(
                    http.get("/api/v1/conversations"), http.post("/api/v1/messages")
                )
                answers = await asyncio.wait_for(
                    asyncio.gather(*(http.get("/healthz") for _ in range(20))), 30
                )
                checks = [each for each in threading.enumerate() if each.name == "health-check"]
                assert not stuck.done() and len(checks) <= 1
            assert 500 not in [each.status_code for each in await stuck]
            return answers

    for answer in asyncio.run(ask()):
        assert (answer.status_code, answer.json()["database"]) == (503, False)
    eventually(lambda: client.get("/healthz").json()["database"])


def test_a_failure_answers_those_who_queued_behind_it(database, client, monkeypatch):
    asked = []
    monkeypatch.setattr(health, "FAILURE_STANDS_SECONDS", 3600)
    monkeypatch.setattr(health, "PROBES", [health.Probe(lambda: asked.append(1) or set())])
    assert [client.get("/healthz").status_code for _ in range(3)] == [503] * 3
    assert len(asked) == 1
