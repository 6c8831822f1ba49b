"""What a message is about, and replies that the team typed in the WhatsApp Business app."""

import pytest

from tests.inbox.outbox.worker import let_pass, run_outbox
from tests.inbox.whatsapp.number import ANA
from tests.standins.script import reply
from tests.standins.whatsapp import GraphError, Person

pytest_plugins = ["tests.standins.fixtures"]

AD = {"source_type": "ad", "headline": "Lamps <on> sale", "source_url": "https://example.com/ad"}
PRODUCT = {"id": "wamid.card", "referred_product": {"product_retailer_id": "LAMP-7"}}


@pytest.mark.parametrize(
    ("extra", "about"),
    [
        ({"referral": AD}, "[Ad] Lamps <on> sale · https://example.com/ad"),
        ({"context": PRODUCT}, "[Product LAMP-7]"),
        ({"context": {"id": "wamid.unknown"}}, "[An earlier message, which is not here]"),
        ({"context": {"forwarded": True}}, None),
    ],
)
def test_an_ad_or_a_product_is_shown_beside_the_words(acme, number, extra, about):
    id = number.hear(ANA.says("how much?", **extra))
    (message,) = acme.messages(id, "customer")
    assert (message["text"], message["about"]) == ("how much?", about)
    page = acme.browser("operator").get(f"/inbox/{id}/").text
    assert ("About:" in page) == bool(about) and "<on>" not in page


def test_a_quote_reaches_the_operator_and_the_model(desk, number, meta, model):
    id = number.hear(first := ANA.says("hello"))
    for text in "The blue one is R$ 90.", "The red one is R$ 70.":
        number.reply(id, text)
    desk.post(f"conversations/{id}/hand-back")
    number.hear(ANA.says("this one", context={"id": meta.sent[0]["id"]}))
    assert "<bdi>The blue one is R$ 90." in desk.browser().get(f"/inbox/{id}/").text
    model.script.append(reply("Noted."))
    desk.run_agent(id)
    assert b'In reply to: \\"The blue one is R$ 90.' in model.requests[-1].content

    quote = {"id": first["messages"][0]["id"]}
    other = number.hear(Person("5511977776666").says("and this?", context=quote))
    assert "hello" not in desk.messages(other)[0]["about"]


def test_a_reply_from_the_business_app_is_shown_once_and_silences_the_ai(acme, number, meta):
    id = number.hear(ANA.says("hello", ago=5))
    echo = ANA.is_told_from_the_app("Hi, this is the owner")
    number.hear(echo), number.hear(echo)
    acme.run_agent(id)
    run_outbox()
    assert number.texts(id, "operator") == ["Hi, this is the owner"]
    assert number.texts(id, "ai") == meta.sent == []
    conversation = acme.conversation(id)
    assert (conversation["owner"], conversation["waiting_since"]) == ("human", None)


def test_a_late_echo_leaves_a_newer_question_waiting(acme, number):
    id = number.hear(ANA.says("and the price?"), ANA.is_told_from_the_app("Hi", ago=60))
    assert acme.conversation(id)["waiting_since"]


def test_an_echo_may_begin_a_conversation_but_opens_no_window(acme, number, meta):
    id = number.hear(ANA.is_told_from_the_app("Your order is ready", ago=5))
    refusal = acme.request("POST", f"conversations/{id}/messages", {"text": "hi"}).json()["error"]
    assert refusal["code"] == "window_closed"
    assert number.hear(ANA.says("thanks")) == id
    number.reply(id, "hi")
    assert meta.texts == ["hi"]


def test_the_ai_waits_for_an_echo_that_is_not_stored_yet(acme, number, meta):
    id = number.hear(ANA.says("price?", ago=5))
    number.tell(ANA.is_told_from_the_app("*R$ 90* in `cash`"))
    acme.run_agent(id)
    run_outbox()
    assert number.texts(id, "ai") == meta.sent == []
    assert "*R$ 90* in `cash`" in acme.browser().get(f"/inbox/{id}/").text.split('"bubble"')[-1]


def test_an_answer_that_had_not_left_does_not_follow_an_echo(acme, number, meta):
    id = number.hear(ANA.says("hello", ago=5))
    meta.script = [GraphError(130429)]
    acme.run_agent(id)
    run_outbox()
    number.hear(ANA.is_told_from_the_app("Hi, this is the owner"))
    let_pass(acme, minutes=2)
    assert meta.sent == [] and acme.messages(id, "ai")[0]["delivery"] == "failed"


def test_erasure_spares_the_arrivals_of_someone_who_shares_the_phone(acme, number):
    hers = number.hear(ANA.says("hello", ago=5))
    for who in "mother", "daughter":
        id = acme.say("oi", {"external_id": who, "phone": f"+{ANA.wa_id}"})
    number.tell(ANA.says("zebra"))
    acme.ok("DELETE", f"contacts/{acme.conversation(id)['contact']['id']}")
    run_outbox()
    assert "zebra" in number.texts(hers, "customer")
