"""No customer is shown the title of a document that is not public."""

import json

import pytest

from inbox.actions import ai
from inbox.models import Conversation, HandoffReason
from tests.api import DELIVERY
from tests.inbox.chat.visitor import Visitor
from tests.inbox.offers import offer
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.test_privacy import contact_of, exported

TITLE, QUESTION = "Acordo com a transportadora", "qual o prazo de entrega?"
BOTH = ["public", "internal"]


@pytest.mark.parametrize("at_first", BOTH)
def test_only_the_team_is_told_of_a_source_that_is_not_public(acme, receiver, at_first):
    acme.configure(agent_classifications=BOTH, chat_enabled=True)
    document = acme.learn(TITLE, DELIVERY[1], classification=at_first)
    visitor = Visitor()
    acme.run_agent(id := visitor.say(QUESTION))
    with acme.scope():
        handoff = ai.Handoff(HandoffReason.NO_ANSWER, f"Closest article: “{TITLE}”.")
        ai.hand_off(Conversation.objects.get(id=id), handoff, run_id=None)
    acme.patch(f"documents/{document}", classification="internal")
    run_outbox()

    assert acme.messages(id, "ai")[0]["citations"][0]["title"] == TITLE
    assert acme.with_key("client", classifications=BOTH).messages(id, "ai")[0]["citations"] == []
    assert receiver.events[1]["data"]["citations"] == []
    for shown in (visitor.reads(), json.dumps(exported(acme, contact_of(acme, id)))):
        assert "5 dias" in shown and TITLE not in shown
    assert TITLE not in acme.post(f"conversations/{id}/suggest")["text"]


@pytest.mark.parametrize("has_choices", [False, True])
def test_a_draft_cannot_name_a_document_that_was_reclassified_meanwhile(acme, has_choices):
    acme.configure(agent_mode="draft")
    document = acme.learn(TITLE, DELIVERY[1])
    id = acme.say(QUESTION)
    if has_choices:
        offer(acme.organization.pk, id, [TITLE], document_id=document, as_draft=True)
    else:
        acme.run_agent(id)
    acme.patch(f"documents/{document}", classification="internal")

    path, draft = f"conversations/{id}/send-draft", acme.conversation(id)["draft"]
    refused = acme.request("POST", path, {"draft_id": draft["id"]})
    assert (refused.status_code, refused.json()["error"]["code"]) == (409, "title_not_public")
    assert acme.post(path, draft_id=draft["id"], text="São 5 dias.")["text"] == "São 5 dias."
