"""The card numbers here are the payment industry's published test numbers."""

import pytest

from tenants.lib.cards import mask_cards
from tests.agents.learning.loop import work
from tests.dump import tables_holding
from tests.inbox.chat.visitor import Visitor, file

CARD = "4111 1111 1111 1111"
MASKED = "•••• •••• •••• 1111"


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        (f"meu cartão é {CARD}.", f"meu cartão é {MASKED}."),
        ("5555555555554444", "••••••••••••4444"),
        ("5555-5555-5555-4444 val 12/29", "••••-••••-••••-4444 val 12/29"),
        ("5555.5555.5555.4444", "••••.••••.••••.4444"),
        ("amex 3782 822463 10005", "amex •••• •••••• •0005"),
        ("elo 6362970000457013", "elo ••••••••••••7013"),
        (f"{CARD} 12/29 123", f"{MASKED} 12/29 123"),
        ("4111\n1111\n1111\n1111", "••••\n••••\n••••\n1111"),
        (f"pedido 48213 {CARD}", f"pedido 48213 {MASKED}"),
        ("a compra no 4111111111111111 val 12/28", "a compra no ••••••••••••1111 val 12/28"),
        ("4111 111111111111 12/28", "•••• ••••••••1111 12/28"),
        ("cartao4111111111111111", "cartao••••••••••••1111"),
        (
            f"{CARD}\n12/2028\n123\n529.982.247-25\n01310-100",
            f"{MASKED}\n12/2028\n123\n529.982.247-25\n01310-100",
        ),
    ],
)
def test_only_the_last_four_digits_of_a_card_are_kept(written, stored):
    assert mask_cards(written) == stored


@pytest.mark.parametrize(
    "text",
    [
        "CPF 529.982.247-25 ou 52998224725",
        "CNPJ 11.222.333/0001-81",
        "36123463000198",  # a CNPJ that is also a Diners Club number
        "23793.38128 60007.827136 95000.063305 9 75520000370000",
        "84670000001-7 43590024020-9 02405000243-5 84221010811-9",
        "pedido 4111111111111111",
        "Order #4111111111111111",
        "4111 1111 1111 1112",
        "+55 88 98888-7777",
        "+49 151 05552314",
        "414.319.131-09\n91184",
        "pedidos 4111, 1111, 1111, 1111",
        "Paguei no crédito o pedido nº 5555555555554444",
        "3526 4111 1111 1111 1111 5500 1000 0000 0110 0000 0019, 2 itens",
        "https://loja.example/p/4111111111111111",
    ],
)
def test_other_numbers_are_spared(text):
    assert mask_cards(text) == text


def test_no_card_reaches_the_database(acme):
    acme.configure(chat_enabled=True)
    id = acme.ask(f"Vocês aceitam o cartão {CARD}?")
    acme.post(f"conversations/{id}/messages", text=f"Confirmo {CARD}")
    acme.post(f"conversations/{id}/messages", text=f"Anotei {CARD}", private=True)
    Visitor().say(CARD, files=[file(f"{CARD}.png")])
    acme.query(CARD)
    acme.browser().post("/admin/playground/", {"transcript": CARD})
    work(acme)
    assert acme.messages(id)[0]["text"] == f"Vocês aceitam o cartão {MASKED}?"
    assert tables_holding("4111 1111") == set()


def test_it_can_be_turned_off(acme):
    acme.configure(mask_card_numbers=False)
    assert acme.messages(acme.say(CARD))[0]["text"] == CARD
