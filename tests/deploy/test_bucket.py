"""Everything that touches a stored file, with the files in S3."""

import base64
import json
from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from agents.learning.articles import Article
from inbox.tasks import sweep_retention
from retrieval.actions import Upload
from retrieval.checks.throwaway import throwaway_organization
from retrieval.ingestion.inline import ingest_now
from retrieval.ingestion.work import MAX_FAILURES
from retrieval.models import Document, Revision
from tests.api import DELIVERY
from tests.cast import run_background
from tests.inbox.pages import PNG, set_fields
from tests.inbox.test_attachments import file, send_files
from tests.stack import free_port
from tests.standins.s3 import BUCKET, KEYS, S3StandIn


def store_at(settings, url):
    options = {"bucket_name": BUCKET, "location": "ours", "region_name": "us-east-1", **KEYS}
    default = {"BACKEND": "tenants.lib.s3.Bucket", "OPTIONS": {**options, "endpoint_url": url}}
    settings.STORAGES = {**settings.STORAGES, "default": default}


@pytest.fixture
def s3(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    with S3StandIn() as stand_in:
        store_at(settings, stand_in.url)
        yield stand_in
    assert not list(tmp_path.iterdir())


def test_a_document_is_read_renamed_edited_and_deleted(acme, s3):
    page = file("frete.html", f"<h1>Frete</h1><p>{DELIVERY[1]}</p>".encode())
    uploaded, written = acme.upload(page).json()["id"], acme.learn("Troca", "Em **30** dias.")
    acme.patch(f"documents/{uploaded}", title="Entrega")
    run_background()
    document = acme.get(f"documents/{uploaded}")
    assert (document["status"], document["title"]) == ("ready", "Entrega")
    assert "5 dias úteis" in document["text"] and len(s3.names) == 2
    with acme.scope():
        assert Article.of(Document.objects.get(id=written)).text == "Em **30** dias."

    for id in (uploaded, written):
        acme.ok("DELETE", f"documents/{id}")
    assert not s3.names


def test_an_attachment_is_served_exported_and_erased(acme, rival, s3):
    message = send_files(acme, file("foto.png", claimed="text/html")).json()
    (attachment,), (name,) = message["attachments"], s3.names
    send_files(acme, file("outra.png"), **{"contact.external_id": "bia"})
    stored = s3.backend.get_object(BUCKET, name)
    assert name.startswith("ours/attachments/") and not stored.acl.public_read
    assert stored.metadata["Content-Type"] == "application/octet-stream"
    assert s3.url not in json.dumps(message)
    served = acme.request("GET", f"attachments/{attachment['id']}")
    assert (served.getvalue(), served["Content-Length"]) == (PNG, str(len(PNG)))
    assert rival.request("GET", f"attachments/{attachment['id']}").status_code == 404

    contact = acme.conversation(message["conversation_id"])["contact"]["id"]
    export = acme.request("GET", f"contacts/{contact}/export").getvalue()
    assert base64.b64encode(PNG) in export
    acme.ok("DELETE", f"contacts/{contact}")
    assert len(s3.names) == 1 and name not in s3.names


def test_retention_takes_expired_and_abandoned_files(acme, s3):
    kept = send_files(acme, file("fica.png")).json()["conversation_id"]
    survivors = s3.names
    expired = send_files(acme, file("vai.png"), **{"contact.external_id": "bia"}).json()
    set_fields(acme, expired["conversation_id"], archived_at=timezone.now() - timedelta(days=31))
    folder = f"attachments/{acme.organization.pk}"
    default_storage.save(f"{folder}/{kept + 100}/old", ContentFile(b"x"))
    for name in s3.names:
        s3.backend.get_object(BUCKET, name).last_modified -= timedelta(hours=2)
    uncommitted = default_storage.save(f"{folder}/{kept + 101}/new", ContentFile(b"x"))
    sweep_retention()
    assert s3.names == {*survivors, f"ours/{uncommitted}"}


def test_a_throwaway_organization_leaves_nothing(database, s3):
    with throwaway_organization() as organization:
        assert ingest_now(organization, Upload.of_text(*DELIVERY)).status == "ready"
        assert s3.names
    assert not s3.names


def test_a_file_that_is_gone_is_missing_and_not_an_outage(acme, s3):
    (attachment,) = send_files(acme, file("foto.png")).json()["attachments"]
    id = acme.post("documents", title="Frete", text=DELIVERY[1])["id"]
    for name in s3.names:
        s3.backend.delete_object(BUCKET, name)
    run_background()
    assert acme.get(f"documents/{id}")["status"] == "failed"
    assert acme.request("GET", f"attachments/{attachment['id']}").status_code == 404


def test_an_outage_refuses_what_needs_a_file_and_loses_nothing(acme, s3):
    message = send_files(acme, file("foto.png")).json()
    conversation, attachment = message["conversation_id"], message["attachments"][0]["id"]
    contact = acme.conversation(conversation)["contact"]["id"]
    document = acme.post("documents", title="Frete", text=DELIVERY[1])["id"]
    admin = acme.browser()
    admin.raise_request_exception = False

    def retry_the_document():
        with acme.scope():
            Revision.objects.update(work_due_at=timezone.now())
        run_background()
        return acme.get(f"documents/{document}")["status"]

    s3.is_down = True
    refused = [
        send_files(acme, file("outra.png")),
        acme.upload(file("a.txt", b"texto")),
        acme.request("GET", f"attachments/{attachment}"),
        acme.request("GET", f"contacts/{contact}/export"),
        acme.request("DELETE", f"contacts/{contact}"),
        admin.get(f"/inbox/attachments/{attachment}/"),
        admin.post(f"/admin/inbox/contact/{contact}/export/"),
    ]
    assert [response.status_code for response in refused] == [503] * len(refused)
    assert {retry_the_document() for _ in range(MAX_FAILURES + 1)} == {"processing"}
    acme.say("só texto")

    s3.is_down = False
    assert retry_the_document() == "ready"
    assert len(acme.messages(conversation, "customer")) == 2
    assert acme.request("GET", f"attachments/{attachment}").getvalue() == PNG


def test_a_storage_that_cannot_be_reached_is_an_outage(acme, settings):
    store_at(settings, f"http://127.0.0.1:{free_port()}")
    assert send_files(acme, file("foto.png")).json()["error"]["code"] == "storage_unavailable"
