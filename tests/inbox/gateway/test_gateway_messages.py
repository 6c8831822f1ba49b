from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from inbox.channels.gateway import files, messages, sending
from inbox.models import Conversation
from tests.api import RETURNS
from tests.cast import at_once
from tests.inbox.gateway.caller import ANA
from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.web_pages import PAGE, learn_page
from tests.stack import free_port
from tests.standins.script import HANG
from tests.standins.server import Response

QUESTION = "Qual o prazo para devolver um produto?"
NOT_SENT = "🚨 The message could not be sent. Please check your connection."
JID = f"{ANA}@s.whatsapp.net"


def test_a_message_is_stored_once_and_answered_through_the_gateway(acme, gateway, hook):
    acme.learn(*RETURNS)
    chat = gateway.chat()
    posted = at_once(*[lambda: gateway.post(chat, QUESTION, source_id="WAID:1")] * 3)
    assert len({each["id"] for each in posted}) == 1 and posted[0]["message_type"] == 0
    gateway.ask(chat, QUESTION, source_id="WAID:1")
    conversation = acme.conversation(chat)
    assert (conversation["channel"], conversation["subject"]) == ("gateway", None)
    assert (conversation["contact"]["name"], conversation["contact"]["phone"]) == ("Ana", f"+{ANA}")
    ((recipient, answer),) = hook.sent
    assert recipient == JID and "30 dias" in answer
    assert gateway.texts(chat, "customer") == [QUESTION] and gateway.deliveries(chat) == ["sent"]


def test_json_works_as_a_form_does_and_a_cached_id_outlives_its_conversation(acme, gateway, hook):
    chat = gateway.chat()
    acme.post(f"conversations/{chat}/resolve")
    with acme.scope():
        Conversation.objects.update(resolved_at=timezone.now() - timedelta(days=2))
    body = {
        "content": "Back",
        "message_type": "incoming",
        "content_attributes": {"in_reply_to": None},
    }
    newer = gateway.ok("POST", f"conversations/{chat}/messages/", **body)["conversation_id"]
    assert newer != chat and gateway.texts(newer, "customer") == ["Back"]
    gateway.ok("PATCH", f"conversations/{chat}/messages/{gateway.reply(newer)}", status="delivered")
    assert gateway.deliveries(newer) == ["delivered"]
    listed = gateway.ok("GET", f"contacts/{gateway.contact()}/conversations")["payload"]
    assert [(each["id"], each["status"]) for each in listed] == [
        (newer, "open"),
        (chat, "resolved"),
    ]


def test_files_go_both_ways_and_their_links_expire(acme, gateway, hook, monkeypatch):
    chat = gateway.chat()
    gateway.post(chat, "", files=[("nota.pdf", b"%PDF-1")])
    assert acme.messages(chat)[0]["attachments"][0]["name"] == "nota.pdf"
    sent = [SimpleUploadedFile("guia nº 1.pdf", b"%PDF-2"), SimpleUploadedFile("b.txt", b"two")]
    acme.browser().post(f"/inbox/{chat}/send/", {"text": "**Here**", "files": sent})
    run_outbox()
    assert hook.sent == [(JID, "**Here**"), (JID, None)]
    first, second = hook.events
    assert first["id"] != second["id"] and second["id"] < 2**31
    url = first["attachments"][0]["data_url"]
    assert url.startswith("http://testserver/") and url.endswith("/guia%20n%C2%BA%201.pdf")
    assert Client().get(url).getvalue() == b"%PDF-2"
    assert Client().get(urlsplit(url).path.replace("/files/", "/files/x")).status_code == 404
    monkeypatch.setattr(files, "LIFETIME", timedelta(seconds=-1))
    assert Client().get(url).status_code == 404
    gateway.ok("PATCH", f"conversations/{chat}/messages/{second['id']}", status="failed")
    assert gateway.deliveries(chat) == ["failed"]


def test_a_message_gets_in_even_if_its_file_or_text_is_too_large(acme, gateway, monkeypatch):
    monkeypatch.setattr(messages, "MAX_ATTACHED_BYTES", 5)
    chat = gateway.chat()
    gateway.post(
        chat, "x" * 16_000 + "end", files=[("film.mp4", b"123456")], content_attributes="{"
    )
    (message,) = acme.messages(chat)
    assert message["text"].endswith("was not kept]") and message["quoted"] == "end"


def test_notes_never_leave(acme, gateway, hook):
    chat = gateway.chat()
    gateway.reply(chat, private=True)
    gateway.post(chat, "The gateway's own note", "outgoing", private=True)
    gateway.post(chat, "Calling", "activity")
    run_outbox()
    assert hook.events == [] and all(message["private"] for message in acme.messages(chat))
    assert acme.conversation(chat)["owner"] == "ai"


def test_a_stalled_gateway_gets_no_second_send_and_no_failure(acme, gateway, hook, monkeypatch):
    monkeypatch.setattr(sending, "FILE_SECONDS", 0.3)
    chat, hook.script = gateway.chat(), [HANG]
    id = gateway.reply(chat)
    let_pass(acme, minutes=1)
    assert gateway.deliveries(chat) == ["unknown"] and len(hook.events) == 1
    assert gateway.post(chat, "We are on it", "outgoing", source_id="WAID:9")["id"] == id
    assert gateway.deliveries(chat) == ["sent"]


def test_only_a_request_that_never_connected_is_tried_again(acme, gateway, hook):
    chat, channel = gateway.chat(), f"channels/{gateway.inbox['id']}"
    acme.patch(channel, gateway_url=f"http://127.0.0.1:{free_port()}/")
    gateway.reply(chat)
    acme.patch(channel, gateway_url=hook.url)
    hook.script = [None, Response({}, 500), Response({}, 504)]
    let_pass(acme, seconds=30)
    gateway.reply(chat)
    gateway.reply(chat)
    let_pass(acme, minutes=1)
    assert gateway.deliveries(chat) == ["sent", "failed", "unknown"] and len(hook.events) == 3


@pytest.mark.parametrize("when", ["during", "after"])
def test_an_answer_that_the_gateway_could_not_send_goes_to_a_person(acme, gateway, hook, when):
    acme.learn(*RETURNS)
    chat = gateway.chat()

    def report():
        at_once(lambda: gateway.post(chat, NOT_SENT, "outgoing", private=True))

    hook.script = [report] if when == "during" else []
    gateway.ask(chat, QUESTION)
    if when == "after":
        report()
    conversation = acme.conversation(chat)
    assert gateway.deliveries(chat) == ["failed"] and conversation["owner"] == "human"
    assert "check your connection" in conversation["handoff"]["summary"]


def test_a_failure_that_names_its_message_fails_only_that_one(gateway):
    chat = gateway.chat()
    first, _second = gateway.reply(chat), gateway.reply(chat)
    gateway.post(
        chat, "⚠️ **It failed**", "outgoing", private=True, content_attributes={"in_reply_to": first}
    )
    assert gateway.deliveries(chat) == ["failed", "sent"]


def test_the_customers_read_receipt_needs_no_token(gateway):
    chat = gateway.chat()
    gateway.reply(chat)
    shown = gateway.ok("GET", f"conversations/{chat}")
    source_id = shown["last_non_activity_message"]["conversation"]["contact_inbox"]["source_id"]
    path = f"{gateway.public}/{source_id}/conversations/{chat}/update_last_seen"
    assert Client().post(path).status_code == 200 and gateway.deliveries(chat) == ["read"]


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Typed on the phone", {"source_id": "WAID:2"}),
        ("Typed on the phone\n\n📱 *Sent from WhatsApp*", {"private": True}),
        ("*📱 Enviado do WhatsApp*\n\nTyped on the phone", {"private": True}),
    ],
)
def test_a_reply_from_the_phone_is_the_teams_and_silences_the_ai(acme, gateway, hook, text, fields):
    chat = gateway.chat()
    gateway.post(chat, QUESTION)
    gateway.post(chat, text, "outgoing", **fields)
    gateway.ask(chat, "And?")
    (reply,) = acme.messages(chat, "operator")
    assert (reply["text"], reply["private"]) == ("Typed on the phone", False)
    assert hook.events == [] and acme.conversation(chat)["owner"] == "human"


def test_the_echo_of_our_own_reply_is_neither_stored_nor_a_takeover(acme, gateway, hook):
    acme.learn(*RETURNS)
    chat = gateway.chat()
    gateway.ask(chat, QUESTION)
    echo = f"**acme:**\n{hook.sent[0][1]}"
    for _ in range(2):
        gateway.post(chat, echo, "outgoing", source_id="WAID:ours")
    assert acme.conversation(chat)["owner"] == "ai" and gateway.texts(chat, "operator") == []
    gateway.post(chat, echo, "outgoing", source_id="WAID:pasted")
    assert acme.conversation(chat)["owner"] == "human" and len(hook.events) == 1


def test_a_reaction_and_a_deletion_get_no_answer_and_an_edit_is_kept(acme, gateway, hook):
    chat = gateway.chat()
    first = gateway.post(chat, "Order 7", source_id="WAID:1")["id"]
    acme.post(f"conversations/{chat}/resolve")
    about = {"in_reply_to": first, "in_reply_to_external_id": "1"}
    for text in "👍🏽", "*Reagiu com* ❤️":
        gateway.post(chat, text, content_attributes=about)
    for _ in range(2):
        gateway.ok("DELETE", f"conversations/{chat}/messages/{first}")
    assert acme.conversation(chat)["status"] == "resolved"
    for text in "`Edited:` Order 8", "`Edited:` Order 8":
        gateway.post(chat, text, source_id="WAID:1", content_attributes=about)
    assert gateway.texts(chat, "customer")[3:] == ["[Deleted a message]", "`Edited:` Order 8"]
    assert acme.messages(chat, "customer")[-1]["about"] == "Order 7"
    acme.post(f"conversations/{chat}/resolve")
    for text in "2", "*quero cancelar meu pedido*":
        gateway.post(chat, text, content_attributes=about)
        assert acme.conversation(chat)["status"] == "open"
        acme.post(f"conversations/{chat}/resolve")


@pytest.mark.parametrize(
    "contact",
    [
        {"phone_number": "+123456", "identifier": None},
        {"phone_number": None, "identifier": "whatsapp.integration"},
        {"phone_number": None, "identifier": "120363025246125486@g.us"},
        {"phone_number": None, "identifier": "5511988887777-1600000000@g.us"},
        {"phone_number": None, "identifier": "status@broadcast"},
    ],
)
def test_the_ai_never_speaks_to_a_control_contact_or_a_group(acme, gateway, hook, contact):
    chat = gateway.chat(**contact)
    gateway.ask(chat, "disconnect")
    assert acme.request("POST", f"conversations/{chat}/hand-back").status_code == 409
    for days in 0, 2:
        acme.post(f"conversations/{chat}/resolve")
        with acme.scope():
            Conversation.objects.update(resolved_at=timezone.now() - timedelta(days=days))
        gateway.ok("POST", f"conversations/{chat}/toggle_status", status="pending")
        gateway.ask(chat, "Oi")
    assert hook.events == []
    assert {each["owner"] for each in acme.get("conversations")["results"]} == {"human"}


def test_pairing_starts_by_itself_and_operators_see_the_code_and_send_commands(acme, gateway, hook):
    chat = gateway.chat("123456", identifier=None, name="EvolutionAPI")
    gateway.post(chat, "init", "outgoing")
    acme.post(f"conversations/{chat}/resolve")
    (listed,) = gateway.ok("GET", f"contacts/{gateway.find('123456')[0]['id']}/conversations")[
        "payload"
    ]
    assert listed["status"] == "open"
    gateway.post(chat, "Scan it", files=[("qr.png", b"\x89PNG\r\n\x1a\n" + bytes(30))])
    assert 'alt="qr.png"' in acme.browser("operator").get(f"/inbox/{chat}/").text
    gateway.reply(chat, "status")
    assert hook.sent == [("123456", "init"), ("123456", "status")]


def test_the_control_contact_outlives_retention(acme, gateway):
    gateway.chat("123456", identifier=None)
    with acme.scope():
        Conversation.objects.update(archived_at=timezone.now())
    (listed,) = gateway.ok("GET", f"contacts/{gateway.find('123456')[0]['id']}/conversations")[
        "payload"
    ]
    assert listed["status"] == "open" and gateway.post(listed["id"], "Scan it")


def test_what_only_resembles_an_echo_or_a_repeat_is_stored(acme, gateway, hook):
    chat, other = gateway.chat(), gateway.chat("5521977776666")
    acme.browser().post(f"/inbox/{chat}/send/", {"files": SimpleUploadedFile("a.pdf", b"%PDF-1")})
    hook.script = [None, Response({}, 500)]
    gateway.reply(chat, "Again")
    gateway.post(chat, "", "outgoing", files=[("voice.ogg", b"OggS")], source_id="WAID:1")
    gateway.post(chat, "Again", "outgoing", source_id="WAID:2")
    assert gateway.texts(chat, "operator") == ["", "Again", "", "Again"]
    for _ in range(2):
        gateway.post(other, "", files=[("empty.jpg", b"")], source_id="WAID:1")
    assert gateway.texts(other, "customer") == ["[Sent a file that could not be downloaded]"]


def test_trouble_in_receiving_fails_no_reply_and_calls_a_person_if_it_was_the_customers(
    acme, gateway
):
    chat = gateway.chat()
    gateway.ask(chat, "Oi")
    for kind, owner in ("outgoing", "ai"), ("incoming", "human"):
        gateway.post(chat, "⚠️ **Error receiving a message**", kind, private=True)
        assert (gateway.deliveries(chat), acme.conversation(chat)["owner"]) == (["sent"], owner)


@pytest.mark.parametrize("classification", ["public", "internal"])
def test_an_answer_links_only_to_a_public_page(acme, gateway, hook, classification):
    acme.configure(agent_classifications=["public", "internal"])
    learn_page(acme, classification=classification)
    gateway.ask(gateway.chat(), QUESTION)
    ((_recipient, answer),) = hook.sent
    assert "30 dias" in answer
    assert answer.endswith(f"\n\nSaiba mais:\n{PAGE}") == (classification == "public")


def test_a_reply_names_the_message_that_it_quotes(gateway, hook):
    chat = gateway.chat()
    asked = gateway.post(chat, "Order 7")["id"]
    gateway.reply(chat, in_reply_to=asked)
    assert hook.events[0]["content_attributes"] == {"in_reply_to": asked}
