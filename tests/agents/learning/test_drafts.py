import pytest

from agents.learning.asides import without_asides
from agents.learning.redaction import Person
from tests.agents.learning.loop import WRAPPING_REPLY, first_gap, hand_off, page_of, work

FACT = "O embrulho custa R$ 5."


def cleaned(text):
    return without_asides(Person.of("").mark(text), signer="Tchelo Quaresma")


@pytest.mark.parametrize(
    "reply",
    [
        "Só um momentinho que vou verificar com o estoque. {}",
        "Oi! Aqui é a Bia, da equipe Aurora. Deixa eu ver aqui, já te retorno.\n{}",
        "Give me a second while I ask the warehouse. Thanks for your patience! {}",
        "{} Qualquer dúvida, é só chamar. Abraços, Wanderléia - Casa Aurora",
        "{}\n\nAtt,\nKauê Nakamura\nEquipe de Atendimento",
        "{} Let me know if you need anything else!\nBest regards,\nPriya from Acme Support",
        "{}\nTchelo",
        "{} — Bia",
        "{} Me passa o número do pedido, por favor. Qual o seu endereço?",
    ],
)
def test_what_is_said_to_one_customer_goes(reply):
    assert cleaned(reply.format(FACT)) == FACT


@pytest.mark.parametrize(
    "reply",
    [
        "Aguarde 5 minutos e tente de novo. O cadastro leva só um minuto.",
        "Se precisar trocar, leve a nota. Vamos conferir o produto e estornar.",
        "Os planos:\n- Básico\n- Suporte Premium",
        "Quer trocar? Basta levar a nota a uma loja.",
        "Temos duas lojas. Centro e Pinheiros.",
        "Our team replies within a day. Best Buy cards are not accepted.",
    ],
)
def test_what_holds_for_everyone_stays(reply):
    assert cleaned(reply) == reply


@pytest.mark.parametrize(
    "thread",
    [
        ["> {}", "Meu endereço é Rua das Flores, 12", "> Anotado, vai para a Rua das Flores, 12."],
        ["> Um instante.", "ok", "> {}", "Tem cupom?", "> Use BEMVINDO10 no embrulho."],
        ["E tem cupom?", "> {} O cupom é BEMVINDO10. Vale até sexta."],
        ["> {} Qual o endereço?", "Rua das Flores, 12", "> Anotado: Rua das Flores."],
        ["> Para qual produto?", "uma panela", "> {}"],
    ],
)
def test_a_draft_leaves_out_the_customers_next_question(acme, thread):
    id = hand_off(acme)
    for line in thread:
        if line.startswith("> "):
            acme.post(f"conversations/{id}/messages", text=line[2:].format(WRAPPING_REPLY))
        else:
            acme.say(line)
    work(acme)
    admin = acme.browser()
    assert page_of(admin, first_gap(admin))["form"].initial["text"] == WRAPPING_REPLY
