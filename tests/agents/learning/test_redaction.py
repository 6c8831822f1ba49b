import pytest
import regex
from django.utils import translation

from agents.learning.courtesies import without_courtesies
from agents.learning.people import person_in
from agents.learning.redaction import Person, spell_marks
from inbox.models import Author, Contact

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


def redacted(text, side):
    return Person.of("", **{side: [text]}).redact(text)


@pytest.mark.parametrize(
    ("side", "text"),
    [
        ("wrote", "Sou a <marcela>, vocês fazem bolo?"),
        ("wrote", "sou o <zebedeu>, tem bolo?"),
        ("wrote", "meu nome é <joana prado>"),
        ("wrote", "me chamo <zuleica von trapp> queria um bolo"),
        ("wrote", "MEU NOME É <JOANA PRADO> QUERO BOLO"),
        ("wrote", "Sou <Zuleica Prado>, tem bolo?"),
        ("wrote", "<Joana Prado> aqui"),
        ("wrote", "<zuleica prado> aqui"),
        ("wrote", "Meu nome é <Zuleica kowalski>, tem bolo?"),
        ("wrote", "<Zuleica Kowalski> aqui, tem bolo?"),
        ("wrote", "aqui é a <Zuleica Prado> queria um bolo"),
        ("wrote", "Tem bolo? Att, <Zuleica>"),
        ("wrote", "Tem bolo?\n\nAtenciosamente,\n<Zuleica D'Ávila>"),
        ("wrote", "Do you ship? Thanks, <Jo Smith>"),
        ("wrote", "I'm <Priya Patel> from Leeds"),
        ("read", "Oi <Zuleica> tudo bem? Fazemos sim, <Zuleica>."),
        ("read", "oi <zuleica>, temos"),
        ("read", "Olá <Zuleica> 😊"),
        ("read", "<Joana>, temos sim"),
        ("read", "Temos sim <marcela>"),
        ("read", "Oi <Joana> Temos sim"),
        ("read", "O pedido de <Joana Prado Lima> saiu."),
    ],
)
def test_a_name_goes_by_where_it_stands(side, text):
    assert redacted(regex.sub("[<>]", "", text), side) == regex.sub("<.*?>", "[name]", text)


@pytest.mark.parametrize(
    ("person", "text", "left"),
    [
        ({"name": "ZuleicaPrado"}, "Veja, zuleica", "Veja, [name]"),
        ({"name": "Zuleica"}, "É de Zuleica Kowalski Tal.", "É de [name]."),
        ({"email": "zuleica.tal@example.com"}, "Zuleica, temos", "[name], temos"),
        ({"email": "joanaprado92@example.com"}, "Se a joana quiser", "Se a [name] quiser"),
        ({"email": "bolos.vendas@example.com"}, "Vendas de bolos", "Vendas de bolos"),
        ({"gave_as_name": ["zuleica tal"]}, "Anotei zuleica tal", "Anotei [name]"),
        ({"gave_as_name": ["não quero dizer"]}, "não quero dizer", "não quero dizer"),
    ],
)
def test_a_name_is_pieced_together_from_what_is_known(person, text, left):
    assert Person.of(**{"name": "", **person}).redact(text) == left


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Custa R$ 10. (11) 98765-4321 é o seu?", "Custa R$ 10. [phone] é o seu?"),
        ("R$ 1.299,90 11 98765-4321", "R$ 1.299,90 [phone]"),
        ("R$ 10 529.982.247-25", "R$ 10 [CPF]"),
        ("Dia 25/12/2026 - 11 98765-4321", "Dia 25/12/2026 - [phone]"),
        ("Zuleica Kowalski, cpf 529,982,247,25", "[name], cpf [CPF]"),
        ("529, 982, 247, 25", "[CPF]"),
        ("11 9  8765  -  4321", "[phone]"),
        ("11,98765,4321 ou 11     98765     4321", "[phone] ou [phone]"),
        ("É joana.p92 gmail.com, ok?", "É [e-mail], ok?"),
        ("meu email é zuzu hotmail.com.br", "meu email é [e-mail]"),
        ("joana.prado @ empresa . com . br", "[e-mail]"),
        ("Use jd@example.com. Com isso, entra.", "Use [e-mail]. Com isso, entra."),
    ],
)
def test_loosely_typed_details_go_and_their_neighbours_stay(text, left):
    assert redacted(text, "wrote") == left


@pytest.mark.parametrize("side", ["wrote", "read"])
@pytest.mark.parametrize(
    "text",
    [
        "Oi, fazemos sim. Bom dia pessoal! Olá, Entregas saem às 9h. oi temos, sim",
        "Sou a responsável, sou cliente e sou de Recife. I'm looking for a sofa.",
        "O Sofá Helena e a cadeira Alice saem de São Paulo para João Pessoa.",
        "Temos os modelos Helena, Alice e Laura, na Rua Maria Prado.",
        "Obrigado, Pix funciona. Thanks, that works. Att, Equipe Aurora",
        "Aceitamos gmail.com e outlook.com. Clique aqui. Retire o Plano Ouro aqui.",
        "Pacotes de 100, 200, 300, 50. De R$ 1.000 - 2.000, $1,234,567.89 ou € 12 000 000.",
    ],
)
def test_ordinary_words_products_places_and_prices_stay(text, side):
    assert redacted(text, side) == text


@pytest.mark.parametrize(
    ("question", "left"),
    [("Qual o seu nome completo?", "[name]"), ("Qual o nome do produto?", "Zuleica Tal")],
)
def test_the_reply_to_a_question_about_the_name_is_one(question, left):
    said = [(Author.OPERATOR, question), (Author.CUSTOMER, "Zuleica Tal")]
    assert person_in(Contact(), said).redact("Zuleica Tal") == left
