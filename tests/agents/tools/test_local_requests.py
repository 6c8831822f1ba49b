"""The keyless model with a shop's tools."""

import json
import threading

import pytest

from agents.local.requests.values import values_in
from agents.tools import slots
from tests.api import DELIVERY, eventually
from tests.cast import at_once
from tests.inbox.chat.visitor import Visitor
from tests.standins.script import HANG, NOT_JSON, HttpError
from tests.standins.server import Response
from tests.standins.shop import ask_patiently, runs, told
from tests.standins.store import TOKEN

SHIPPED = "Pedido 48213: enviado. Acompanhe em https://track.example/BR1?a=1&b=2"


@pytest.fixture
def shop(acme, store):
    store.add_look_up(acme)
    return acme


def chat(shop, *texts, contact="ana"):
    """The last thing that the customer is told."""
    for text in texts:
        id = shop.ask(text, contact)
    return told(shop, id)[-1]


def test_it_looks_an_order_up_and_answers_from_the_template(shop, store):
    assert chat(shop, "oi, cadê meu pedido #48213?") == SHIPPED
    assert chat(shop, "e o 48214?") == "Pedido 48214: em separação."
    assert store.paths == ["/customers/ana/orders/48213", "/customers/ana/orders/48214"]
    trace = shop.browser("operator").get(f"/inbox/runs/{runs(shop)[0].pk}/").text
    assert "order_status (order: 48213)" in trace and "enviado" in trace


def test_it_asks_for_what_is_missing_and_takes_a_correction(shop, store):
    assert "order number" in chat(shop, "quero rastrear minha encomenda")
    assert "77120" in chat(shop, "um momento", "77120") and "BIA" not in chat(shop, "ok")
    assert chat(shop, "ops, é 48213") == SHIPPED
    assert store.paths == ["/customers/ana/orders/77120", "/customers/ana/orders/48213"]


@pytest.mark.parametrize(
    "replies", [["não sei o número"], ["123", "é 1234"], ["cadê meu pedido?"] * 2]
)
def test_someone_who_cannot_give_the_value_gets_a_person(shop, store, replies):
    chat(shop, "onde está meu pedido?", *replies)
    (conversation,) = shop.get("conversations")["results"]
    assert conversation["handoff"]["reason"] == "NEEDS_ACTION" and not store.requests


def test_a_question_that_holds_a_number_stays_a_question(shop, store):
    shop.learn(*DELIVERY)
    store.add_cancel(shop)
    chat(shop, "cadê meu pedido?")
    for text in [
        "qual o prazo de entrega para o CEP 48213?",
        "não quero cancelar o pedido 48213",
        "se eu cancelar o pedido 48213, pago multa?",
        "does the model 48213 have a warranty?",
    ]:
        shop.ask(text)
        shop.ask(text, contact=text)
    assert not store.requests


@pytest.mark.parametrize(
    "doubtful",
    [
        ["quanto custa cancelar o pedido 48213?", "Did you cancel order 48213?"],
        ["cancele só a camiseta do pedido 48213", "não", "obrigado por cancelar o pedido 48213"],
        ["quero cancelar o pedido 48213\nesquece, mudei de ideia", "sim, mas só se atrasar"],
        ["quero cancelar meu pedido", "não, deixa", "e o 48213?"],
        ["Quero cancelar o meu pedido.\nAna Souza (11) 98765 4321"],
    ],
)
def test_a_write_is_not_made_on_a_doubtful_request(acme, store, doubtful):
    store.add_cancel(acme)
    chat(acme, *doubtful)
    assert not store.requests


def test_a_write_is_made_on_a_plain_request_or_a_yes(acme, store):
    store.add_cancel(acme)
    assert "foi cancelado" in chat(acme, "oi, quero cancelar meu pedido", "é o 48213")
    assert "(48214)" in chat(acme, "achei mais barato, cancela o pedido 48214")
    assert len(store.cancelled) == 1 and "48214 foi cancelado" in chat(acme, "Sim!")


@pytest.mark.parametrize(
    ("meanwhile", "answer", "owner", "words"),
    [
        ("por favor", None, "ai", "48213 foi cancelado"),
        ("ops, era o 48214", None, "human", "48213 foi cancelado"),
        ("por favor", HttpError(502), "human", "pessoa"),
    ],
)
def test_a_write_whose_attempt_was_superseded_is_still_told(
    acme, store, meanwhile, answer, owner, words
):
    store.add_cancel(acme)
    store.script = [lambda: at_once(lambda: acme.say(meanwhile)) and answer]
    id = ask_patiently(acme, "quero cancelar o pedido 48213")
    assert words in told(acme, id)[0] and acme.conversation(id)["owner"] == owner
    assert len(store.requests) == 1


def test_a_result_keeps_its_shape_and_loses_its_secrets(acme, store):
    headers = {"Authorization": f"Bearer {TOKEN}", "Cookie": "s=ab/cdef12; x=1", "X-Id": "123456"}
    store.add_look_up(acme, headers=headers, parameters={"order": {"description": "order number"}})
    order = {"id": 123456, "status": "a\0b ab/cdef12", "url": "https://a.example/?k=ab%2Fcdef12"}
    store.script = [Response(order), Response({"orders": [], "total": 0})]
    assert chat(acme, "cadê meu pedido 48213?").count("[secret]") == 2
    assert "Não encontrei" in chat(acme, "e o AB-12?")


def test_one_reply_covers_a_look_up_and_another_question(shop):
    shop.learn(*DELIVERY)
    shop.say("cadê meu pedido 48213?")
    reply = chat(shop, "e qual o prazo de entrega para capitais?")
    assert reply.startswith(SHIPPED) and "5 dias úteis" in reply


def test_a_visitor_who_is_not_signed_in_reaches_nothing(shop, store):
    shop.configure(chat_enabled=True)
    shop.post("chat-secret")
    visitor = Visitor()
    visitor.say("sou a ana, cadê meu pedido 48213?")
    (id,) = (each["id"] for each in shop.get("conversations")["results"])
    shop.run_agent(id)
    assert not store.requests and "48213" not in told(shop, id)[-1]
    visitor.say("cadê meu pedido 48213?")
    shop.run_agent(id)
    assert not store.requests and shop.conversation(id)["handoff"]["reason"] == "NEEDS_ACTION"


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        (HttpError(500), "HTTP 500"),
        (Response({}, 302, {"Location": "/elsewhere"}), "HTTP 302"),
        (Response(b"x" * 300_000), "too long"),
        (NOT_JSON, "none of the fields"),
        (HANG, "did not answer in time"),
    ],
)
def test_a_failing_shop_ends_in_a_handoff_that_says_why(shop, store, monkeypatch, fault, why):
    monkeypatch.setattr("agents.tools.calling.LONGEST_CALL_SECONDS", 1 if fault == HANG else 15)
    shop.configure(language="en")
    store.script = [fault]
    id = shop.ask("where is my order 48213?")
    handoff = shop.conversation(id)["handoff"]
    assert handoff["reason"] == "NEEDS_ACTION" and why in handoff["summary"]
    assert len(store.requests) == 1
    assert TOKEN not in json.dumps([handoff, runs(shop)[0].steps, shop.messages(id)])


def test_a_stalled_shop_takes_only_its_share_of_the_workers(shop, store, settings, monkeypatch):
    settings.REPLY_THREADS = 24  # so nine calls, which is more than the local model's eight turns
    monkeypatch.setattr(slots, "SLOW_SECONDS", 0)
    shop.learn(*DELIVERY)
    chat(shop, "cadê meu pedido 48213?")
    released = threading.Event()
    store.script = [lambda: released.wait() and None] * 9
    stalled = [shop.say("cadê meu pedido 48213?", f"c{number}") for number in range(9)]

    def meanwhile():
        try:
            eventually(lambda: len(store.requests) == 10)
            return chat(shop, "qual o prazo de entrega?", contact="bia"), shop.ask("pedido 48213")
        finally:
            released.set()

    (answer, turned_away), *_ = at_once(
        meanwhile, *(lambda id=id: shop.run_agent(id) for id in stalled)
    )
    assert "5 dias úteis" in answer and len(store.requests) == 10
    assert shop.conversation(turned_away)["owner"] == "human"


def test_a_tool_serves_only_its_site_and_only_public_addresses(acme, store, settings):
    acme.post("sites", slug="other", name="Other")
    store.add_look_up(acme, site="other")
    acme.ask("cadê meu pedido 48213?")
    settings.ALLOW_PRIVATE_URLS = False
    id = acme.ask("cadê meu pedido 48213?", site="other")
    assert "internet" in acme.conversation(id)["handoff"]["summary"] and not store.requests


@pytest.mark.parametrize(
    ("text", "pattern", "values"),
    [
        ("pedido nº48213, cep 01310, de R$ 15000 ou 20000 reais", r"^\d{5}$", ["48213"]),
        ("o 48.213 e o (48214).", r"\d{5}", ["48213", "48214"]),
        ("meu cpf é 12345678901", r"\d{5}", []),
        ("pedido br-1042 por favor", r"BR-\d+", ["BR-1042"]),
        ("meu pedido a1b2c3 sumiu", r"[A-Z0-9]{6}", ["A1B2C3"]),
        ("order 1001", r"#\d+", ["#1001"]),
        ("manda por Sedex", "sedex|pac", ["sedex"]),
    ],
)
def test_values_are_found_by_their_pattern(text, pattern, values):
    assert values_in(text, pattern) == values
