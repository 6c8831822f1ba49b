import pytest
from django.utils import translation

from agents.learning.courtesies import without_courtesies
from agents.learning.redaction import Person, spell_marks

CUSTOMER = Person.of("João da Conceição Dias 🌻", "+55 11 90000-1234")


@pytest.fixture(autouse=True)
def english():
    with translation.override("en"):
        yield


@pytest.mark.parametrize(
    ("mark", "spellings"),
    [
        ("[name]", ["João", "JOAO", "conceicao", "Joa\u0303o", "João da Conceição Dias", "Dias"]),
        ("[name]", ["joao_dias", "joaodias", "João C. Dias", "Jo\u200bão"]),
        ("[phone]", ["+55 11 90000-1234", "(11) 9 0000-1234", "11900001234", "90000-1234"]),
        ("[phone]", ["+55 (11) 90000.1234", "(21) 3000–0000", "+1 (202) 555-0100", "3000 0000"]),
        ("[CPF]", ["123.456.789-09", "12345678909", "123 456 789 09", "123456789-09"]),
        ("[CPF]", ["123.456.789/09", "***.456.789-**", "123.456.789 - 00", "123,456,789-09"]),
        ("[e-mail]", ["j.d+loja@example.com.br", "JD@EXAMPLE.COM", "jd @ example.com", "jd@gmail"]),
        ("[e-mail]", ["jd arroba example ponto com", "jd(at)example(dot)com", "jd%40example.com"]),
        ("[e-mail]", ["j ponto d arroba gmail", "jd at example dot com"]),
    ],
)
def test_details_go_however_they_are_typed(mark, spellings):
    for typed in spellings:
        assert CUSTOMER.redact(f"Anotei {typed}, certo?") == f"Anotei {mark}, certo?", typed


@pytest.mark.parametrize(
    "text",
    [
        "O prazo da entrega é de 5 dias úteis, ou de 10 a 15 no interior.",
        "Custa R$ 1.299,90, ou R$ 12.000.000,00, até 25/12/2026 (2026-12-25).",
        "Ligue 0800 000 0000, das 9:00 às 18:00. CEP 01310-100, safra 2025-2026.",
        "Temos os tamanhos 36/38/40/42/44. Look at example.com for joãozinho.",
    ],
)
def test_what_an_article_needs_stays(text):
    assert CUSTOMER.redact(text) == text


def test_a_name_that_is_not_on_record_is_learnt_from_the_conversation():
    visitor = Person.of("", wrote=["oi, meu nome é Zuleica de Tal"], read=["Bom dia, Zuzu!"])
    assert visitor.redact("zuleica de tal, ou Zuzu") == "[name], ou [name]"
    nameless = Person.of("", wrote=["my name is not on the invoice"], read=["Hi, Sure, one sec."])
    assert nameless.redact("Sure, it is not") == "Sure, it is not"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Oi João, tudo bem? Sim, fazemos. Posso ajudar em algo mais?", "Sim, fazemos."),
        ("Um momento, vou verificar.", ""),
        ("Hi Joao! We do, João, for $5. Thanks!", "We do, for $5."),
        ("meu nome é João, meu cpf é 12345678909, tem estacionamento?", "Tem estacionamento?"),
        ("Passos:\n\n1. Abra o app.\n2. Pague.", "Passos:\n\n1. Abra o app.\n2. Pague."),
        ("O boleto foi para jd@example.com.", "O boleto foi para [e-mail]."),
    ],
)
def test_courtesies_are_trimmed_from_what_was_said(text, kept):
    assert spell_marks(without_courtesies(CUSTOMER.mark(text))) == kept
