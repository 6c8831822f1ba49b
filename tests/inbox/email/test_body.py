import time
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbox.channels.email.body import Body
from tests.inbox.email.bodies import HEAD_PT, OLD, PLAIN, PT, WROTE_PT, read

LINES = sorted({line for mail in PLAIN.values() for line in mail.source.splitlines()})


def words(text):
    return Counter(text.replace(">", " ").replace("\ufeff", "").split())


@pytest.mark.parametrize("mail", PLAIN.values(), ids=PLAIN)
def test_it_keeps_what_is_new_and_folds_the_rest(mail):
    body = read(mail.source, subject=mail.subject)

    assert body.text == (mail.source if mail.new is None else mail.new)
    assert words(body.text) + words(body.quoted) == words(mail.source)


def test_the_folded_part_keeps_its_order_and_its_marks():
    rest = f"Att,\nMaria\n\n{WROTE_PT}\n\n> {OLD}\n>\n>> Cadê?"

    assert read(f"{PT}\n\n{rest}") == Body(PT, rest)


@pytest.mark.parametrize("plain", [None, "", " \r\n"])
def test_an_empty_mail_has_an_empty_body(plain):
    assert read(plain) == Body("", "")


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(LINES) | st.text(" >*-:aé1"), max_size=15),
    st.sampled_from(["Re: Oi", "Fwd: Oi", ""]),
)
def test_no_word_is_lost_or_doubled(lines, subject):
    body = read("\n".join(lines), subject=subject)

    assert words(body.text) + words(body.quoted) == words("\n".join(lines))


def test_it_joins_a_wrapped_paragraph():
    lines = [
        "Comprei uma cafeteira na semana passada e ela chegou com a jarra trincada,",
        "apesar de a caixa estar inteira. Já tentei ligar duas vezes para a loja.",
        "Podem trocar?",
    ]

    assert read("Olá,\n" + "\n".join(lines)).text == "Olá,\n" + " ".join(lines)


@pytest.mark.parametrize(
    "text",
    [
        "- uma cafeteira elétrica de vidro com filtro permanente e timer digital\n- duas xícaras",
        "1. open the application on the phone and sign in with the usual account\n2. tap pay",
        "Avenida Presidente Juscelino Kubitschek de Oliveira, 1500, bloco B, sala\napto 12",
        "The first parcel arrived on Monday with nothing at all wrong with it.\nSecondly, the lid.",
        "cafeteira de vidro      2 unidades      R$ 199,00      entregue ontem\ncaneca      1",
        "bom dia\nmeu pedido atrasou\npodem ver",
    ],
)
def test_it_leaves_lines_that_were_broken_on_purpose(text):
    assert read(text).text == text


@pytest.mark.parametrize(
    "unit",
    ["a", " ", ">", "-", "1", "a@", "On 1/1/2026 ", "De: a\n", "> a\nb\n", "Att,\n", "Maria\n"],
)
def test_a_large_odd_mail_is_read_quickly(unit):
    started = time.process_time()

    body = read(f"{PT}\n\n" + unit * (100_000 // len(unit)), subject=unit * 10_000)

    assert body.text.startswith(PT)
    assert time.process_time() - started < 3


@pytest.mark.parametrize(
    ("text", "subject", "is_kept"),
    [
        (
            "Do site\nDe: Ana <a@x.example>\nEnviado em: 3/1/2026\nAssunto: Troca\n\nKEY",
            "Contato",
            True,
        ),
        (f"Ver em vermelho.\n\n{HEAD_PT}\n\nKEY", "Re: Pedido", True),
        (f"See my notes inline\n\n{HEAD_PT}\n\nKEY", "Re: Pedido", True),
        (f"Obrigada pela resposta abaixo!\n\n{HEAD_PT}\n\nKEY", "Re: Pedido", False),
        (
            "Seguem os dados pedidos.\n\nObrigada,\nMaria Souza\nRua KEY, 12\nCEP 01310-100",
            "Re: a",
            True,
        ),
    ],
)
def test_what_the_writer_points_at_is_kept(text, subject, is_kept):
    assert ("KEY" in read(text, subject=subject).text) == is_kept
