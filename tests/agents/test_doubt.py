"""The local model answers when it is sure, offers choices when it is not, or calls a person."""

import pytest

from tests.cast import run_background
from tests.retrieval.helpers import file

FRYER = "A fritadeira Brisa de {} litros tem potência de {} W e pesa {} kg. O cesto é antiaderente."
ARTICLES = {
    "Fritadeira Brisa 8 litros": FRYER.format(8, 1700, 4),
    "Fritadeira Brisa 12 litros": FRYER.format(12, 2000, 6),
    "Pagamento": "Parcelamos em até 10 vezes sem juros no cartão. O Pix tem 5% de desconto.",
    "Devoluções": "Você pode devolver qualquer produto em até 30 dias, pelos Correios.",
    "Senha": "Se o e-mail para redefinir a senha não chegou, olhe a caixa de spam.",
    "Atrasos": "Se o pedido atrasar, abrimos uma ocorrência na transportadora em 24 horas.",
}
PRICES = "codigo,produto,preco\nPN-0044,Panela Ágata,89.90\nPN-0420,Panela Ônix,249.00\n"
UNSURE = "qual a potência da fritadeira?"


@pytest.fixture
def shop(acme):
    acme.ids = {title: acme.learn(title, text) for title, text in ARTICLES.items()}
    acme.upload(file("precos.csv", PRICES))
    run_background()
    return acme


def reply_to(shop, *texts, contact="ana"):
    for text in texts:
        conversation = shop.ask(text, contact)
    return shop.messages(conversation)[-1] | {"conversation": conversation}


def handoff_reason(shop, reply):
    return shop.get(f"conversations/{reply['conversation']}")["handoff"]["reason"]


def test_a_clear_question_gets_its_own_answer_at_once(shop):
    cases = [
        (["parcela em qtas vezes?"], "10 vezes", "dias"),
        (["how can I send it back?"], "30 dias", "vezes"),
        (["qual a potência da fritadeira de 8L?"], "1700 W", "2000"),
        (["qto custa a PN-0420"], "249.00", "89.90"),
        (["qual a potência da fritadeira de 12 litros?", "e ela é leve?"], "6 kg", "4 kg"),
        (["qual a potência da fritadeira de 12 litros?", "e a de 8?"], "1700 W", "2000"),
    ]
    for number, (texts, wanted, unwanted) in enumerate(cases):
        reply = reply_to(shop, *texts, contact=f"c{number}")
        assert (wanted in reply["text"], unwanted in reply["text"]) == (True, False), reply
        assert reply["choices"] == []


def test_what_no_article_has_gets_no_look_alikes_answer(shop):
    for text in ["quanto custa a PN-0999?", "qual a potência da fritadeira de 5 litros?"]:
        reply = reply_to(shop, text, contact=text)
        assert reply["citations"] == []
        assert not any(label in str(reply["choices"]) for label in ("PN-0", "Brisa"))


def test_doubt_offers_choices_and_any_way_of_picking_gets_that_answer(shop):
    offer = reply_to(shop, UNSURE)
    assert (offer["author"], offer["citations"]) == ("ai", [])
    first, second = offer["choices"]
    assert {first["document_id"], second["document_id"]} == set(list(shop.ids.values())[:2])
    assert f"2. {second['label']}" in offer["text"]
    for pick in ["2", "a segunda, por favor", "opção 2", "the second one", second["label"].upper()]:
        reply = reply_to(shop, UNSURE, pick, contact=pick)
        assert [each["document_id"] for each in reply["citations"]] == [second["document_id"]]


def test_a_customer_may_refuse_the_choices_or_move_on(shop):
    for text in ["Nenhuma destas", "none of these", "não é isso"]:
        assert handoff_reason(shop, reply_to(shop, UNSURE, text, contact=text)) == "NO_ANSWER"
    assert "10 vezes" in reply_to(shop, UNSURE, "dá pra parcelar em 2 vezes?")["text"]


def test_a_yes_does_not_say_which(shop):
    assert len(reply_to(shop, UNSURE, "sim")["choices"]) == 2
    assert reply_to(shop, "1")["citations"]


def test_a_choice_withdrawn_meanwhile_is_not_quoted(shop):
    picked = reply_to(shop, UNSURE)["choices"][0]
    shop.patch(f"documents/{picked['document_id']}", classification="internal")
    assert handoff_reason(shop, reply_to(shop, "1")) == "NO_ANSWER"


def test_with_choices_off_doubt_is_a_handoff(shop):
    shop.configure(agent_offer_choices=False)
    assert handoff_reason(shop, reply_to(shop, UNSURE)) == "NO_ANSWER"


def test_a_late_order_gets_the_policy_and_then_a_person(shop):
    notice = reply_to(shop, "Meu pedido não chegou")
    _report, policy, *_rest = shop.messages(notice["conversation"])
    assert [each["document_id"] for each in policy["citations"]] == [shop.ids["Atrasos"]]
    assert handoff_reason(shop, notice) == "NEEDS_ACTION"

    shop.patch(f"documents/{shop.ids['Atrasos']}", classification="internal")
    notice = reply_to(shop, "Meu pedido não chegou", contact="bia")
    assert "ai" not in [each["author"] for each in shop.messages(notice["conversation"])]


def test_a_title_that_is_not_public_is_in_no_choice_and_no_answer(acme):
    acme.configure(agent_classifications=["public", "internal"])
    for size, power in (8, 1700), (12, 2000):
        acme.learn(
            f"Margem secreta {size}", FRYER.format(size, power, 4), classification="internal"
        )
    offer, answer = reply_to(acme, UNSURE), reply_to(acme, "1")
    assert (len(offer["choices"]), " W " in answer["text"]) == (2, True)
    assert "secreta" not in f"{offer['text']} {offer['choices']} {answer['text']}"


def test_an_offer_outlasts_small_talk_and_is_picked_by_a_word_of_its_label(shop):
    reply = reply_to(shop, UNSURE, "um momento", "a de 12L")
    assert ("2000 W" in reply["text"], "1700" in reply["text"]) == (True, False)


def test_a_question_sent_with_a_pick_is_answered_too(shop):
    text = reply_to(shop, UNSURE, "não, a segunda. Tem desconto no pix?")["text"]
    assert (" W " in text, "5% de desconto" in text) == (True, True)


def test_choices_are_not_offered_for_ever(shop):
    assert handoff_reason(shop, reply_to(shop, UNSURE, "sim", "sim")) == "NO_ANSWER"


def test_a_late_e_mail_is_no_late_order(shop):
    assert "spam" in reply_to(shop, "o email de senha não chegou")["text"]


def test_one_question_on_two_pages_makes_two_choices(acme):
    for name, volts in ("Aurora", 110), ("Boreal", 220):
        acme.learn(f"Torradeira {name}", f"## Qual a voltagem?\n\nFunciona em {volts} V.")
    labels = [each["label"] for each in reply_to(acme, "qual a voltagem?")["choices"]]
    assert sorted(labels) == [f"Torradeira {n}: Qual a voltagem?" for n in ("Aurora", "Boreal")]
    assert "220 V" in reply_to(acme, "boreal")["text"]
