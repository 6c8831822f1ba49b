import pytest

from agents.local.quoting import quote
from agents.turns import Source

LONG = (
    "Our shop opened in a small garage and now has three warehouses across the country. "
    "Every order is packed by hand, in recycled cardboard, by a team of forty people. "
    "We publish a catalogue twice a year and send it to everyone who asks for one. "
    "Gift wrapping is offered in December, in a choice of four papers and two ribbons. "
    "Members collect one point for each purchase and can spend them on any product. "
    "Bicycles have a warranty of five years on the frame. It does not cover the tyres."
)


def source(text, section=""):
    return Source(1, 1, "Help", section, text, 0.9)


def test_a_long_passage_is_cut_to_the_sentences_that_answer():
    text = quote(source(LONG), "how long is the warranty on a bike?")
    assert text.endswith("five years on the frame. It does not cover the tyres.")
    assert "garage" not in text


def test_a_question_that_repeats_the_heading_is_answered_from_the_top():
    text = quote(source(f"Who are we?\n{LONG}", "Who are we?"), "who are we?")
    assert text.startswith("Our shop opened")
    assert "Bicycles" not in text


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Frete\nCusta R$ 10.", "Frete"),
        ("Quanto custa o frete?\nCusta R$ 10.", ""),
        ("Valor do frete\nCusta R$ 10.", ""),
        ("pergunta: valor do frete\nresposta: Custa R$ 10.", ""),
        ("Frete\nQuanto custa?\nanswer: Custa R$ 10.", "Frete"),
    ],
)
def test_headings_questions_and_labels_are_left_out(text, section):
    assert quote(source(text, section), "quanto custa o frete?") == "Custa R$ 10."


@pytest.mark.parametrize(("text", "section"), [("Frete", "Frete"), ("Quanto custa?", ""), ("", "")])
def test_a_heading_alone_is_no_answer(text, section):
    assert quote(source(text, section), "quanto custa?") == ""


def test_a_table_gives_the_row_that_was_named():
    table = source("Região: Sul | Prazo: 3 dias\nRegião: Norte | Prazo: 9 dias")
    assert quote(table, "prazo para o norte") == "Região: Norte | Prazo: 9 dias"
    assert quote(table, "prazo pro sul? e o norte?", focus="e o norte?").count("Região") == 1
    assert quote(table, "qual o prazo?") == table.text


def test_a_list_of_steps_stays_whole():
    steps = [
        f"{n}. Fill in part {n} of the form and check every field in it twice." for n in "1234567"
    ]
    text = "\n".join(["To claim the warranty:", *steps])
    assert quote(source(text), "how do I claim the warranty?") == text


FRYERS = "A fritadeira de 8 litros tem 1700 W. A de 12 litros é a maior. Ela tem 2000 W."
SIZES = "Tamanho: M | Tórax: 45 a 58 cm\nTamanho: G | Tórax: 59 a 74 cm"
REGIONS = "- Sul: 3 dias\n- Nordeste: 9 dias\n- Rio Grande do Sul: 2 dias"


@pytest.mark.parametrize(
    ("text", "query", "wanted", "neighbour"),
    [
        (FRYERS, "potência da de 8L?", "1700 W", "2000"),
        (FRYERS, "potência da de 12 litros?", "2000 W", "1700"),
        ("SKU: PN-0044 | R$ 10\nSKU: PN-0420 | R$ 25", "preço do pn0420", "R$ 25", "R$ 10"),
        ("SKU: PN-0044 | R$ 10\nSKU: PN-0420 | R$ 25", "preço do PN 0420", "R$ 25", "R$ 10"),
        ("Item: Peso | 8 L: 4 kg | 12 L: 6 kg", "peso da de 12 litros", "6 kg", "4 kg"),
        ("Tendas têm garantia de 2 anos. Botas têm garantia de 6 meses.", "e a bota?", "6", "2"),
        (SIZES, "medida do g?", "59 a 74", "45"),
        (SIZES, "qual serve para 50 cm?", "Tamanho: M", "59"),
        (REGIONS, "prazo pra Recife", "9 dias", "3 dias"),
        (REGIONS, "prazo pra porto alegre", "2 dias", "3 dias"),
        (
            "O colchão casal custa R$ 900. O colchão king custa R$ 1.500.",
            "e o king?",
            "1.500",
            "900",
        ),
    ],
)
def test_a_look_alike_is_left_out(text, query, wanted, neighbour):
    quoted = quote(source(text), query)
    assert wanted in quoted
    assert neighbour not in quoted
