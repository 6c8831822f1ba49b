"""A voice note whose download fails until its message has been stored without it."""

import pytest

from agents.attachments import reading
from agents.attachments.result import Result
from agents.replies import loop
from agents.work import Answer
from tests.agents.attachments.customer import read_files
from tests.inbox.outbox.worker import let_pass
from tests.inbox.whatsapp.number import ANA, OGG
from tests.standins.whatsapp import GraphError


@pytest.fixture
def id(acme, number, meta, monkeypatch):
    monkeypatch.setattr(reading, "transcribe", lambda *_: Result("ready", "where is my order?"))
    monkeypatch.setattr(loop, "decide", lambda work, _: Answer(f"Re: {work.chat.pending[0]}"))
    meta.media_script = [GraphError(131000, 500)] * 20
    number.hear(ANA.sends("audio", {"id": meta.hold(OGG), "voice": True}))
    let_pass(acme, seconds=2)
    return number.hear()


@pytest.fixture
def arrive(acme, meta):
    def arrive():
        meta.media_script = []
        let_pass(acme, minutes=1)
        read_files()

    return arrive


def answers(acme, id):
    return [message["text"] for message in acme.messages(id, "ai")]


def test_before_the_reply_it_is_answered(acme, id, arrive):
    arrive()
    acme.run_agent(id)
    assert answers(acme, id) == ["Re: where is my order?"]
    assert acme.conversation(id)["handoff"] is None


def test_after_the_reply_it_gets_a_person(acme, id, arrive):
    acme.run_agent(id)
    arrive()
    assert acme.run_agent(id) is None and len(answers(acme, id)) == 1
    assert "came late" in acme.conversation(id)["handoff"]["summary"]


def test_during_the_reply_it_gets_a_person_instead(acme, id, arrive, monkeypatch):
    monkeypatch.setattr(loop, "decide", lambda *_: arrive() or Answer("Send it again."))
    acme.run_agent(id)
    assert answers(acme, id) == [] and acme.conversation(id)["handoff"]


def test_after_an_operators_reply_it_waits_for_them_again(acme, id, arrive):
    acme.post(f"conversations/{id}/messages", text="I could not play that.")
    assert acme.conversation(id)["waiting_since"] is None
    arrive()
    assert acme.run_agent(id) is None and acme.conversation(id)["waiting_since"]
