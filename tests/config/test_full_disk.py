"""The system's answers are played here. `benchmarks.frozen_and_full` fills a real disk."""

import asyncio
import errno
import json
import os
from datetime import timedelta
from unittest.mock import patch

import psycopg
import pytest
from django.db import connection

from config.web import body_limit
from retrieval.ingestion import steps
from tenants.lib import disk
from tests.cast import run_background
from tests.inbox.chat.visitor import Visitor
from tests.inbox.test_attachments import file, send_files
from tests.inbox.whatsapp.conftest import meta, number  # noqa: F401
from tests.inbox.whatsapp.number import ANA
from tests.standins.whatsapp import body_of

NO_SPACE = OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def leave(monkeypatch):
    return lambda megabytes: monkeypatch.setattr(disk, "free_bytes", lambda _: megabytes * 2**20)


def refusal_in(response):
    return response.status_code, response.json()["error"]["code"]


def test_files_are_refused_first_then_messages_and_reading_goes_on(acme, number, leave, client):  # noqa: F811
    acme.configure(chat_enabled=True)
    id, admin = acme.say("antes"), acme.browser()
    leave(50)
    for response in [
        send_files(acme, file("foto.png")),
        acme.upload(file("frete.txt", b"Frete")),
        Visitor().send(files=file("foto.png")),
    ]:
        assert refusal_in(response) == (507, "disk_full")
    assert acme.say("ainda cabe") == id and not client.get("/healthz").json()["disk"]

    leave(20)
    message = {"contact": {"external_id": "ana"}, "text": "não cabe"}
    for response in [
        acme.request("POST", "messages", message),
        Visitor().send(),
        number.post(body_of(ANA.says("oi"))),
    ]:
        assert refusal_in(response) == (507, "disk_full") and response["Retry-After"]
    assert "ainda cabe" in admin.get(f"/inbox/{id}/").text

    leave(5000)
    acme.say("depois")
    assert [each["text"] for each in acme.messages(id)] == ["antes", "ainda cabe", "depois"]
    assert not acme.get("documents")["results"]


def test_an_accepted_document_waits_for_room_to_be_read(acme, leave, monkeypatch):
    id = acme.upload(file("frete.html", b"<p>Em 5 dias.</p>")).json()["id"]
    monkeypatch.setattr(steps, "STORAGE_RETRY", timedelta(0))
    with patch("tempfile.TemporaryFile", side_effect=NO_SPACE):
        leave(0)
        run_background()
    assert acme.get(f"documents/{id}")["status"] == "processing"
    leave(5000)
    run_background()
    assert acme.get(f"documents/{id}")["status"] == "ready"


def test_a_file_that_stops_fitting_leaves_no_part_of_itself(acme, settings, tmp_path, monkeypatch):
    def fill_up(self, chunk_size=None):
        yield b"the start"
        raise NO_SPACE

    settings.MEDIA_ROOT = tmp_path
    monkeypatch.setattr("django.core.files.uploadedfile.InMemoryUploadedFile.chunks", fill_up)
    assert refusal_in(send_files(acme, file("foto.png"))) == (507, "disk_full")
    assert not [each for each in tmp_path.rglob("*") if each.is_file()]


@pytest.mark.parametrize(
    ("error", "megabytes"), [(psycopg.errors.DiskFull, 5000), (psycopg.OperationalError, 0)]
)
def test_a_database_that_fails_for_it_is_not_just_unavailable(
    acme, leave, monkeypatch, error, megabytes
):
    def refuse(parameters):
        raise error

    admin = acme.browser()
    admin.raise_request_exception = False
    connection.close()
    monkeypatch.setattr(connection, "get_new_connection", refuse)
    leave(megabytes)
    assert refusal_in(acme.request("GET", "conversations")) == (507, "disk_full")
    page = admin.get("/inbox/", headers={"Accept": "text/html", "Accept-Language": "pt-br"})
    assert page.status_code == 507 and "<h1>O disco está cheio</h1>" in page.text


def test_a_body_that_cannot_be_set_aside_is_refused(monkeypatch):
    sent = []

    async def receive():
        return {"type": "http.request", "body": b"{}"}

    async def send(event):
        sent.append(event)

    monkeypatch.setattr(body_limit, "SpooledTemporaryFile", lambda size: open("/dev/full", "wb"))  # noqa: PTH123, SIM115
    asyncio.run(body_limit.BodyLimit(None)({"path": "/", "headers": []}, receive, send))
    assert (sent[0]["status"], json.loads(sent[1]["body"])["error"]["code"]) == (507, "disk_full")
