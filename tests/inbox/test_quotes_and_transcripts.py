from tests.dump import tables_holding
from tests.inbox.chat.visitor import Visitor, file
from tests.inbox.pages import press
from tests.tenants.people import events


def test_a_quote_reaches_the_chat_and_goes_when_its_message_is_removed(acme, admin):
    acme.configure(chat_enabled=True)
    visitor, secret = Visitor(), "zxq" * 120  # longer than a quote, and all one word
    id, elsewhere = visitor.say(f"<b>{secret}"), acme.say("oi")
    (asked,) = acme.messages(id, "customer")
    reply = acme.post(f"conversations/{id}/messages", text="Sim", in_reply_to=asked["id"])
    assert (reply["in_reply_to"], reply["about"]) == (asked["id"], asked["text"][:300])
    assert 'class="quote" dir="auto">&lt;b&gt;zxq' in visitor.reads()
    press(admin, id, "send", text="Veja", private="true", in_reply_to=asked["id"])
    note = acme.messages(id, "operator")[-1]
    assert note["about"] == reply["about"]

    acme.ok("DELETE", f"conversations/{id}/messages/{asked['id']}")
    assert tables_holding("zxqzxq") == set()
    for quoted in asked, note, acme.messages(elsewhere)[0]:
        assert (
            "cannot be quoted" in press(admin, id, "send", text="x", in_reply_to=quoted["id"]).text
        )
    assert [each["in_reply_to"] for each in acme.messages(id, "operator")] == [None, None]


def test_a_transcript_has_what_the_customer_saw(acme, rival, admin):
    acme.configure(agent_mode="off")
    ana = {"external_id": "ana", "name": "Ana"}
    id = acme.say("oi\r\n\r01/01/2030 · Rui", ana)
    acme.say("minha senha", ana)
    acme.ok("DELETE", f"conversations/{id}/messages/{acme.messages(id, 'customer')[1]['id']}")
    press(admin, id, "send", text="Segue", files=file("nota.png"))
    press(admin, id, "send", text="Cliente difícil", private="true")

    response = admin.get(f"/inbox/{id}/transcript/")
    assert response["Content-Disposition"] == f'attachment; filename="conversation-{id}.txt"'
    _heading, entries = response.text.split("\n\n", 1)
    assert [
        line.partition(" · ")[2] if line[:1].strip() else line for line in entries.splitlines()
    ] == [
        *["Ana", "    oi", "", "    01/01/2030 · Rui", ""],
        *[acme.admin.name, "    Segue", "    [File: nota.png]"],
    ]
    assert "Private note\n    Cliente difícil" in admin.get(f"/inbox/{id}/transcript/?notes").text
    client, path = acme.with_key("client"), f"conversations/{id}/transcript"
    assert client.request("GET", path).text == response.text
    assert client.request("GET", f"{path}?notes=true").status_code == 403
    assert rival.browser().get(f"/inbox/{id}/transcript/").status_code == 404
    assert len(events(acme, "conversation.transcribed")) == 3
