"""Draft and off, and a change of mode while the model is thinking."""

from datetime import timedelta

import pytest
from django.utils import timezone

from inbox.models import Conversation
from tests.cast import at_once
from tests.inbox.pages import set_fields
from tests.standins.script import ANSWER, Turn, handoff, reply
from tests.standins.shop import NOTICE, QUESTION, cited, runs, told

pytest_plugins = ["tests.standins.fixtures"]


def test_a_draft_waits_for_an_operator(stocked):
    stocked.configure(agent_mode="draft")
    id = stocked.ask(QUESTION)
    draft = stocked.conversation(id)["draft"]
    assert draft["text"] == ANSWER and told(stocked, id) == []
    assert stocked.with_key("client").conversation(id)["draft"] is None
    assert ANSWER in stocked.browser().get(f"/inbox/{id}/").text

    stocked.post(f"conversations/{id}/send-draft", draft_id=draft["id"])
    assert told(stocked, id) == [ANSWER] and cited(stocked, id) == [stocked.returns]


def test_a_new_message_replaces_the_draft_and_an_edit_is_the_operators(desk, model):
    desk.configure(agent_mode="draft")
    model.script += [reply("First."), reply("Second.")]
    id = desk.ask(QUESTION)
    stale = desk.conversation(id)["draft"]
    draft = desk.conversation(desk.ask("It is a lamp"))["draft"]
    path = f"conversations/{id}/send-draft"
    assert desk.request("POST", path, {"draft_id": stale["id"]}).status_code == 409
    desk.post(path, draft_id=draft["id"], text="Edited.")
    assert draft["text"] == "Second." and told(desk, id) == ["Edited."]
    assert len(desk.messages(id, "operator")) == 1


def test_in_draft_mode_a_handoff_sends_none_of_the_models_words(desk, model):
    desk.configure(agent_mode="draft")
    model.script += [Turn(text="You will get a refund.") + handoff()]
    assert told(desk, desk.ask(QUESTION)) == [NOTICE]


def test_off_sends_everything_to_people(desk, model):
    desk.configure(agent_mode="off")
    id = desk.ask(QUESTION)
    assert desk.conversation(id)["owner"] == "human"
    assert told(desk, id) == [] and not model.requests
    assert desk.request("POST", f"conversations/{id}/hand-back").status_code == 409


@pytest.mark.parametrize(
    ("before", "after", "sent", "drafted"),
    [("auto", "off", [], False), ("auto", "draft", [], True), ("draft", "auto", [ANSWER], False)],
)
def test_a_change_stops_a_run_in_flight(desk, model, before, after, sent, drafted):
    def change_and_reply():
        at_once(lambda: desk.configure(agent_mode=after))
        return reply("Too late.")

    desk.configure(agent_mode=before)
    model.script += [change_and_reply]
    id = desk.ask(QUESTION)
    assert [run.outcome for run in runs(desk)] == ["superseded"]
    desk.run_agent(id)
    assert told(desk, id) == sent and bool(desk.conversation(id)["draft"]) == drafted


def test_writing_again_while_a_draft_waits_keeps_the_place_and_the_silence(stocked):
    stocked.configure(agent_mode="draft")
    id, long_ago = stocked.ask(QUESTION), timezone.now() - timedelta(hours=1)
    set_fields(stocked, id, waiting_since=long_ago)
    stocked.configure(inbox_debounce_ms=5000)
    stocked.say("hello?")
    with stocked.scope():
        conversation = Conversation.objects.get()
    assert conversation.waiting_since == long_ago and conversation.reply_due_at > timezone.now()
