"""Removing a message, a note or a file."""

import pytest
from django.core.files.storage import default_storage

from agents.replies import loop
from inbox.models import Attachment
from tests.agents.learning.loop import hand_off, listed, work
from tests.api import RETURNS
from tests.dump import tables_holding
from tests.inbox.chat.visitor import Visitor, file
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.pages import listed as rows
from tests.inbox.pages import press
from tests.tenants.people import events

SECRET = "zxqsecret"


def remove(tenant, id, message):
    return tenant.request("DELETE", f"conversations/{id}/messages/{message['id']}")


def test_its_words_leave_search_traces_gaps_exports_and_webhooks(acme, admin, receiver):
    id = hand_off(acme, f"Vocês fazem embrulho para presente {SECRET}?", reply="Fazemos, sim.")
    work(acme)
    assert rows(admin, f"q={SECRET}") == [id] and len(listed(admin)) == 1
    assert {"agents_run", "agents_question", "ai_interactions"} <= tables_holding(SECRET)

    message = acme.messages(id)[0]
    assert [remove(acme, id, message).status_code for _ in range(2)] == [204, 204]
    work(acme)
    run_outbox()

    now = acme.messages(id)[0]
    assert (now["id"], now["text"], now["removed"]) == (message["id"], "", True)
    assert tables_holding(SECRET) == set()
    assert rows(admin, f"q={SECRET}") == [] and listed(admin) == []
    contact = acme.conversation(id)["contact"]["id"]
    assert SECRET not in acme.request("GET", f"contacts/{contact}/export").getvalue().decode()
    assert receiver.events and SECRET not in str(receiver.events)
    assert "This message was removed." in admin.get(f"/inbox/{id}/").text
    assert len(events(acme, "message.removed")) == 1


def test_an_operator_removes_a_note_and_one_file_of_two(acme):
    acme.configure(chat_enabled=True, agent_mode="off")
    visitor, operator = Visitor(), acme.browser("operator")
    id = visitor.say("seguem", files=[file(f"{SECRET}.png"), file("outra.png")])
    note = acme.post(f"conversations/{id}/messages", text=SECRET, private=True)
    first, second = acme.messages(id)[0]["attachments"]
    with acme.scope():
        path = Attachment.objects.get(id=first["id"]).file.name

    assert press(operator, id, f"messages/{note['id']}/remove").status_code == 204
    assert press(operator, id, f"files/{first['id']}/remove").status_code == 204

    assert acme.messages(id)[0]["attachments"] == [second]
    assert not default_storage.exists(path) and tables_holding(SECRET) == set()
    assert acme.request("GET", f"attachments/{first['id']}").status_code == 404
    assert "outra.png" in visitor.reads()


def test_a_reply_that_was_being_written_is_written_again_without_it(acme, monkeypatch):
    acme.learn(*RETURNS)
    acme.say(f"minha senha é {SECRET}")
    id = acme.say("Em quantos dias posso trocar um produto?")
    decide = loop.decide

    def decide_and_lose_it(*arguments):
        decision = decide(*arguments)
        remove(acme, id, acme.messages(id)[0])
        return decision

    monkeypatch.setattr(loop, "decide", decide_and_lose_it)
    acme.run_agent(id)
    assert acme.messages(id, "ai") == [] and tables_holding(SECRET) == set()
    acme.run_agent(id)
    assert "30 dias" in acme.messages(id, "ai")[0]["text"]


def test_a_customer_whose_only_question_is_removed_gets_a_person(acme, admin):
    id = acme.say(SECRET)
    remove(acme, id, acme.messages(id)[0])
    acme.run_agent(id)
    assert acme.conversation(id)["owner"] == "human" and rows(admin) == [id]


@pytest.mark.parametrize("what", ["legal hold", "an activity line", "another conversation"])
def test_what_cannot_be_removed(acme, what):
    id = acme.say(SECRET)
    acme.post(f"conversations/{id}/take-over")
    message, line = acme.messages(id)
    if what == "legal hold":
        acme.post(f"conversations/{id}/legal-hold")
    through = acme.say("oi", "bia") if what == "another conversation" else id
    response = remove(acme, through, line if what == "an activity line" else message)
    assert response.status_code == (404 if what == "another conversation" else 409)
    assert acme.messages(id)[:2] == [message, line]
