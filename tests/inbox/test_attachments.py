import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from inbox import attachments
from tests.inbox.pages import PNG, press

PAGE = b"<!doctype html><script>alert(1)</script>"


def file(name, content=PNG, claimed="image/png"):
    return SimpleUploadedFile(name, content, claimed)


def send_files(api, *files, **fields):
    body = {"contact.external_id": "ana", "files": files, **fields}
    return Client().post("/api/v1/messages", body, headers={"Authorization": f"Bearer {api.key}"})


def test_files_go_both_ways_and_come_back_whole(acme, admin):
    message = send_files(acme, file("foto.png"), text="veja").json()
    id = message["conversation_id"]
    press(admin, id, "send", files=[file("nota fiscal ç.pdf", b"%PDF-1.7 x")])
    (theirs,), (ours,) = message["attachments"], acme.messages(id, "operator")[0]["attachments"]
    assert (ours["name"], ours["content_type"]) == ("nota fiscal ç.pdf", "application/pdf")
    assert acme.request("GET", f"attachments/{ours['id']}").getvalue() == b"%PDF-1.7 x"
    picture = admin.get(f"/inbox/attachments/{theirs['id']}/")
    assert (picture.getvalue(), picture["Content-Type"]) == (PNG, "image/png")
    assert f'<img src="/inbox/attachments/{theirs["id"]}/"' in admin.get(f"/inbox/{id}/").text


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.html", PAGE), ("a.png", PAGE), ("a.svg", b"<svg onload='x()'/>"), ('../"\u202e.js', PAGE)],
)
def test_whatever_could_run_is_only_downloaded(acme, admin, name, content):
    (stored,) = send_files(acme, file(name, content)).json()["attachments"]
    response = admin.get(f"/inbox/attachments/{stored['id']}/")
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert "sandbox" in response["Content-Security-Policy"]
    assert not set(stored["name"]) & set("/\u202e")


def test_a_file_is_served_only_to_those_who_may_read_its_message(acme, rival, admin):
    acme.post("sites", slug="outlet")
    id = acme.say("oi")
    press(admin, id, "send", private="true", files=[file("interno.png")])
    (stored,) = acme.messages(id, "operator")[0]["attachments"]
    for key in (rival, acme.with_key("client"), acme.with_key("operator", sites=["outlet"])):
        assert key.request("GET", f"attachments/{stored['id']}").status_code == 404
    url = f"/inbox/attachments/{stored['id']}/"
    for outsider in (rival.browser(), acme.browser("operator", sites=["outlet"])):
        assert outsider.get(url).status_code == 404
    assert Client().get(url).url.startswith("/login/")


def test_too_much_is_refused_with_its_reason_and_stores_nothing(acme, monkeypatch):
    monkeypatch.setattr(attachments, "MAX_ATTACHED_BYTES", len(PNG) * 6)
    refused = {
        "too_many_files": [file(f"{n}.png") for n in range(6)],
        "too_large": [file("a.png", PNG * 4), file("b.png", PNG * 3)],
        "empty_file": [file("a.png", b"")],
        "required": [],
    }
    for code, files in refused.items():
        assert send_files(acme, *files).json()["error"]["code"] == code
    assert acme.get("conversations")["results"] == []


def test_a_file_with_no_words_goes_to_a_person_once(acme):
    id = send_files(acme, file("comprovante.png")).json()["conversation_id"]
    acme.run_agent(id)
    assert acme.conversation(id)["handoff"]["reason"] == "NEEDS_ACTION"
    acme.post(f"conversations/{id}/hand-back")
    acme.run_agent(id)
    assert len(acme.messages(id, "ai")) == 1
