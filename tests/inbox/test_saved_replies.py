import html
import re

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from inbox.models import SavedReply, SavedReplyFile
from tests.inbox.pages import press

OWN = "/inbox/saved-replies/"


def offered(client, id, typed=""):
    page = client.get(f"/inbox/{id}/saved-replies/?typed={typed}").text
    return [html.unescape(text) for text in re.findall(r'data-text="(.*?)"', page)]


def test_blanks_take_the_operators_name_and_the_contacts_attributes(acme, admin):
    link = "https://track.example/a_b?c=1"
    attributes = {"Número_do_pedido": 77, "rastreio": link, "plano": "{cupom}", "cupom": "X"}
    id = acme.say("oi", {"external_id": "a", "name": "Ana Lima", "attributes": attributes})
    text = (
        "{operator_first_name}, {{agent.name}}: {numero do pedido} {rastreio} {plano} "
        "{{contact.custom_attribute.cupom}} {email} `{name}`"
    )
    acme.post("saved-replies", shortcut="a", text=text)
    acme.admin.name = acme.admin.email
    acme.admin.save()
    rest = f"77 {link} {{cupom}} X {{email}} `{{name}}`"
    assert offered(admin, id) == ["{operator_first_name}, {{agent.name}}: " + rest]
    acme.admin.name = "Rui Reis"
    acme.admin.save()
    assert offered(admin, id) == [f"Rui, Rui Reis: {rest}"]


def test_an_unfilled_blank_never_reaches_the_customer(acme, admin):
    id = acme.say("oi")
    acme.post("saved-replies", shortcut="saiu", text="O {pedido} saiu. {{inbox.name | upcase}}")
    for text in [
        "O {pedido} saiu!",
        "{{ Pedido }}",
        "d`água {pedido} d`água",
        "{{inbox.name | upcase}}",
    ]:
        assert "before sending" in press(admin, id, "send", text=text, resolve="true").text
    refusal = acme.request("POST", f"conversations/{id}/messages", {"text": "O {pedido} saiu"})
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (400, "unfilled_blank")
    assert acme.messages(id, "operator") == [] and acme.conversation(id)["owner"] == "ai"

    assert press(admin, id, "send", text="{pedido}?", private="true").status_code == 204
    for text in ['{"pedido": 1}', "Use `{pedido}` no modelo", "{abraços}"]:
        assert press(admin, id, "send", text=text).status_code == 204


def test_a_program_sends_one_with_its_file_and_the_file_goes_with_the_reply(acme):
    form = {
        "shortcut": "nf",
        "text": "Nota de {pedido}",
        "file": SimpleUploadedFile("nf.pdf", b"%PDF"),
    }
    headers = {"Authorization": f"Bearer {acme.key}"}
    reply = Client().post("/api/v1/saved-replies", form, headers=headers).json()
    assert reply["file"] == {"name": "nf.pdf", "size": 4}
    path, id = f"saved-replies/{reply['id']}", acme.say("oi")
    route, body = f"conversations/{id}/send-saved-reply", {"saved_reply_id": reply["id"]}
    assert acme.request("POST", route, body).json()["error"]["code"] == "unfilled_blank"
    sent = acme.post(route, **body, values={"pedido": 12})
    assert sent["text"] == "Nota de 12"

    with acme.scope():
        stored = SavedReplyFile.objects.get().file.name
    assert acme.patch(path, text="Outra")["file"] and default_storage.exists(stored)
    assert acme.with_key("admin", sites=["default"]).request("DELETE", path).status_code == 403
    assert acme.patch(path, file=None)["file"] is None and not default_storage.exists(stored)
    assert acme.request("GET", f"attachments/{sent['attachments'][0]['id']}").getvalue() == b"%PDF"


@pytest.mark.parametrize("page", [OWN + "{}/", "/admin/inbox/savedreply/{}/change/"])
def test_a_file_is_replaced_and_removed_on_either_page(acme, admin, page):
    fields = {"shortcut": "/Oi", "text": "Oi"}
    admin.post(OWN if page.startswith(OWN) else "/admin/inbox/savedreply/add/", fields)
    with acme.scope():
        id = SavedReply.objects.get(shortcut="Oi").pk
    for content, status in [(b"one", 302), (b"two", 302), (b"", 200)]:
        form = fields | {"file": SimpleUploadedFile("a.txt", content)}
        assert admin.post(page.format(id), form).status_code == status
    assert admin.get(f"{OWN}{id}/file/").getvalue() == b"two"
    admin.post(page.format(id), fields | {"drops_file": "on"})
    assert admin.get(f"{OWN}{id}/file/").status_code == 404
    assert default_storage.listdir(f"saved_replies/{acme.organization.pk}") == ([], [])


def test_an_operators_own_are_theirs_alone(acme, admin):
    id, bia = acme.say("oi"), acme.browser("operator")
    shared = acme.post("saved-replies", shortcut="oi", text="Da equipe")["id"]
    form = {"shortcut": "oi", "text": "Minha {coisa}", "file": SimpleUploadedFile("a.txt", b"a")}
    assert bia.post(OWN, form).status_code == 302
    assert "already" in bia.post(OWN, {"shortcut": "OI", "text": "x"}).text
    assert offered(bia, id, "oi") == ["Minha {coisa}", "Da equipe"]
    assert press(bia, id, "send", text="Minha {coisa}").status_code == 400
    with acme.scope():
        own = SavedReply.objects.exclude(member=None).get().pk

    assert offered(admin, id) == ["Da equipe"]
    assert "Minha" not in admin.get("/admin/inbox/savedreply/").text + admin.get(OWN).text
    assert [each["id"] for each in acme.get("saved-replies")["results"]] == [shared]
    assert acme.request("GET", f"saved-replies/{own}/file").status_code == 404
    assert admin.get(f"{OWN}{own}/file/").status_code == 404
    for client, other in [(admin, own), (bia, shared)]:
        assert client.post(f"{OWN}{other}/", {"shortcut": "x", "text": "x"}).status_code == 404
        assert client.post(f"{OWN}{other}/delete/").status_code == 404
    bia.post(f"{OWN}{own}/delete/")
    assert offered(bia, id) == ["Da equipe"]
