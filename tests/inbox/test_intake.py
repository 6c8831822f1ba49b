import json
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.dateparse import parse_datetime

from inbox.models import Contact, Conversation
from tests.api import RETURNS
from tests.cast import at_once


def message(text="oi", **fields):
    return {"contact": {"external_id": "ana"}, "text": text, **fields}


def stored(tenant, id):
    with tenant.scope():
        return Conversation.objects.get(id=id)


def test_it_returns_the_message(acme):
    response = acme.request("POST", "messages/", message("Olá", external_id="m1", site=None))
    assert response.status_code == 201
    body = response.json()
    expected = {"author": "customer", "text": "Olá", "private": False, "delivery": None}
    assert expected.items() <= body.items() and body["citations"] == []
    assert "." in body["created_at"]
    assert acme.messages(body["conversation_id"]) == [body]


def test_one_external_id_from_eight_connections_is_one_message_and_one_reply(acme):
    acme.learn(*RETURNS)
    body = message("quero trocar um produto", external_id="same")
    responses = at_once(*[lambda: acme.request("POST", "messages", body)] * 8)
    assert sorted(response.status_code for response in responses) == [200] * 7 + [201]
    (id,) = {response.json()["conversation_id"] for response in responses}
    at_once(*[lambda: acme.run_agent(id)] * 8)
    assert [each["author"] for each in acme.messages(id)] == ["customer", "ai"]


def test_five_parallel_first_messages_make_one_contact_and_one_conversation(acme):
    (id,) = set(at_once(*[lambda n=n: acme.say(f"parte {n}") for n in range(5)]))
    assert len(acme.messages(id)) == 5
    with acme.scope():
        assert (Contact.objects.count(), Conversation.objects.count()) == (1, 1)


def test_external_ids_are_each_organizations_own(acme, rival):
    acme.say("nosso", external_id="1")
    assert rival.request("POST", "messages", message(external_id="1")).status_code == 201


def test_an_external_id_does_not_reveal_a_note_or_another_site(acme):
    acme.post("sites", slug="north")
    id = acme.say("segredo", external_id="m1")
    acme.post(f"conversations/{id}/messages", text="nota", private=True, external_id="n1")
    north = acme.with_key("client", sites=["north"])
    assert north.request("POST", "messages", message(external_id="m1")).status_code == 404
    assert north.post("messages", **message(external_id="n1"))["text"] == "oi"


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("a\x00b", "ab"),
        ("a\ud83db", "a\ufffdb"),
        ("😀 👩‍👩‍👧", "😀 👩‍👩‍👧"),
        ("<script>alert(1)</script> 100% %s", "<script>alert(1)</script> 100% %s"),
        ("é" * 16_000, "é" * 16_000),
    ],
    ids=["nul", "surrogate", "emoji", "markup", "longest"],
)
def test_odd_text_is_stored_clean_and_dealt_with(acme, sent, kept):
    id = acme.ask(sent, {"external_id": "ana", "name": sent[:100]})
    first, answer_or_notice, *_ = acme.messages(id)
    assert first["text"] == kept
    assert not answer_or_notice["private"]
    assert (acme.conversation(id)["handoff"] or {}).get("reason") != "AI_ERROR"


BAD_BODIES = {
    "empty": (message(""), "text"),
    "blank": (message(" \n\x00"), "text"),
    "long": (message("a" * 16_001), "text"),
    "object text": (message({"a": 1}), "text"),
    "no contact": ({"text": "oi"}, "contact"),
    "list contact": (message(contact=[]), "contact"),
    "nul id": (message(contact={"external_id": "a\x00"}), "contact.external_id"),
    "surrogate id": (message(external_id="\ud800"), "external_id"),
    "surrogate choice": (message(priority="\ud800"), "priority"),
    "date": (message(sent_at="ontem"), "sent_at"),
    "ancient date": (message(sent_at="0001-01-01T00:00:00+14:00"), "sent_at"),
    "site": (message(site="nowhere"), "site"),
    "malformed": ('{"text": ', "JSON"),
    "not utf-8": (b'{"text": "\xe9"}', "JSON"),
    "array": ("[]", "object"),
    "nested": (json.dumps(message(x=0)).replace("0", "[" * 30 + "]" * 30), "nested"),
    "bottomless": ("[" * 200_000, "nested"),
    "10 MB": (message("a" * 10_000_000), "too large"),
}


@pytest.mark.parametrize("case", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(acme, case):
    body, cause = BAD_BODIES[case]
    response = acme.request("POST", "messages", body)
    assert 400 <= response.status_code < 500
    assert cause in response.json()["error"]["message"]
    assert acme.get("conversations")["results"] == []


def test_the_reply_is_due_after_the_silence_and_sooner_when_urgent(acme):
    acme.configure(inbox_debounce_ms=5000)
    for contact, priority, seconds in [("ana", "normal", 5), ("bia", "urgent", 2)]:
        acme.say("oi", contact)
        id = acme.say("tudo bem?", contact, priority=priority)
        last = parse_datetime(acme.messages(id)[-1]["created_at"])
        assert stored(acme, id).reply_due_at == last + timedelta(seconds=seconds)


def test_someone_who_keeps_typing_is_due_at_the_maximum(acme):
    acme.configure(inbox_debounce_ms=50_000, inbox_debounce_max_ms=9000)
    acme.say("um")
    id = acme.say("dois")
    first = parse_datetime(acme.messages(id)[0]["created_at"])
    assert stored(acme, id).reply_due_at == first + timedelta(seconds=9)


def test_history_is_stored_and_never_answered(acme):
    id = acme.ask("me passa pra uma pessoa", sent_at=str(timezone.now() - timedelta(days=2)))
    assert len(acme.messages(id)) == 1
    acme.ask("oi")
    assert acme.conversation(id)["owner"] == "ai"


def test_a_future_time_becomes_now(acme):
    sent = acme.post("messages", **message(sent_at="2999-01-01T00:00:00Z"))["sent_at"]
    assert parse_datetime(sent) <= timezone.now()


def test_a_message_reopens_for_a_day_and_then_starts_anew(acme):
    id = acme.ask("me passa pra uma pessoa")
    acme.post(f"conversations/{id}/resolve")
    assert acme.say("mais uma coisa") == id
    reopened = acme.conversation(id)
    assert (reopened["status"], reopened["owner"], reopened["handoff"]) == ("open", "ai", None)

    acme.post(f"conversations/{id}/resolve")
    with acme.scope():
        Conversation.objects.update(resolved_at=timezone.now() - timedelta(hours=25))
    assert acme.say("voltei") != id
    assert acme.request("PATCH", f"conversations/{id}", {"status": "open"}).status_code == 409


@pytest.mark.parametrize(("zone", "hour"), [("", 12), ("Z", 9), ("-05:00", 14)])
def test_a_time_with_no_zone_is_the_organizations(acme, zone, hour):
    acme.configure(time_zone="America/Sao_Paulo")
    (message,) = acme.messages(acme.say("oi", sent_at=f"2026-03-02T09:00:00{zone}"), "customer")
    assert message["sent_at"] == f"2026-03-02T{hour:02}:00:00.000000Z"
