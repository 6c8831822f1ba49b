"""What follows the AI's offer of choices, and the policy that it quotes before a handoff."""

import pytest

from inbox.actions import ai
from inbox.models import Conversation, HandoffReason
from tests.api import DELIVERY
from tests.config.test_dashboard import section
from tests.inbox.offers import LABELS, offer, text_of
from tests.inbox.outbox.worker import run_outbox
from tests.inbox.pages import listed
from tests.inbox.test_privacy import contact_of, exported

CHOICES = [{"number": n, "label": label, "document_id": 7} for n, label in enumerate(LABELS, 1)]


def hand_off(tenant, id, **fields):
    with tenant.scope():
        handoff = ai.Handoff(HandoffReason.NEEDS_ACTION, "Late", **fields)
        ai.hand_off(Conversation.objects.get(id=id), handoff, run_id=1)


def test_choices_reach_the_api_webhooks_the_export_and_the_inbox(acme, admin, receiver):
    asked = acme.post("messages", contact={"external_id": "ana"}, text="e o prazo?")
    id = asked["conversation_id"]
    offer(acme.organization.pk, id, document_id=7)
    run_outbox()

    assert asked["choices"] == []
    for messages in (
        acme.with_key("client").messages(id),
        [event["data"] for event in receiver.events],
        exported(acme, contact_of(acme, id))["conversations"][0]["messages"],
    ):
        assert [message["choices"] for message in messages] == [[], CHOICES]
    page = admin.get(f"/inbox/{id}/").text
    assert "offered choices" in page and page.count(f">{LABELS[1]}</li>") == 1


def test_the_setting_is_in_the_api(acme):
    assert acme.get("settings")["agent_offer_choices"] is True
    acme.configure(agent_offer_choices=False)
    assert acme.get("settings")["agent_offer_choices"] is False


@pytest.mark.parametrize(
    ("text", "kept"),
    [(text_of(LABELS).replace("\n", "\r\n"), CHOICES), (text_of(LABELS[:2]), [])],
    ids=["unedited", "edited"],
)
def test_a_draft_keeps_its_choices_unless_it_is_edited(acme, admin, text, kept):
    id = acme.say("e o prazo?")
    offer(acme.organization.pk, id, document_id=7, as_draft=True)
    draft = acme.conversation(id)["draft"]
    assert draft["choices"] == CHOICES and "It offers choices" in admin.get(f"/inbox/{id}/").text
    sent = acme.post(f"conversations/{id}/send-draft", draft_id=draft["id"], text=text)
    assert sent["choices"] == kept


def test_a_picked_label_does_not_change_the_customers_language(acme):
    id = acme.say("how long does it take?")
    offer(acme.organization.pk, id)
    acme.say(LABELS[1])
    hand_off(acme, id)
    assert "passing you to a person" in acme.with_key("client").messages(id)[-1]["text"]


def test_only_an_answer_after_the_choices_counts_as_resolved_by_the_ai(acme, admin):
    acme.learn(*DELIVERY)
    for contact, then in {"ana": "", "bia": "obrigada", "caio": "qual o prazo de entrega?"}.items():
        id = acme.ask("oi", contact)
        acme.say("e aquilo?", contact)
        offer(acme.organization.pk, id)
        if then:
            acme.ask(then, contact)
        acme.post(f"conversations/{id}/resolve")
    assert "1 of the 3 resolved" in section(admin.get("/admin/").text, "ai-alone")


def test_a_policy_before_a_handoff_leaves_the_customer_waiting_for_a_person(acme, admin):
    id = acme.say("e aquilo?")
    offer(acme.organization.pk, id)
    acme.say("meu pedido não chegou")
    hand_off(acme, id, policy=DELIVERY[1])

    *_earlier, policy, notice = acme.with_key("client").messages(id)
    assert (policy["author"], policy["text"], notice["kind"]) == ("ai", DELIVERY[1], "notice")
    assert "meu pedido não chegou" in admin.get("/inbox/updates/?view=needs-person").text
    acme.post(f"conversations/{id}/resolve"), acme.post(f"conversations/{id}/reopen")
    assert listed(admin, "view=needs-person") == [id]

    acme.post(f"conversations/{id}/messages", text="Vou verificar.")
    page = admin.get("/admin/").text
    assert "–" in section(page, "ai-response") and "–" not in section(page, "team-response")
