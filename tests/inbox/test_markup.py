"""What was not plainly meant as a mark arrives as it was typed, in the inbox and on WhatsApp."""

import html
import re

import pytest
from django.utils.html import strip_tags

from inbox.channels.whatsapp.markup import from_markdown
from inbox.templatetags.inbox_format import markdown, with_links

TYPED = [
    *("+ R$ 20 de frete", "Total R$ 90\n+ R$ 20 de frete", "> 5 kg paga mais", "# 1234"),
    *("2*3*4", "*222*1#", "Disque *144# ou *8000#", r"k\#7_p", r"C:\Users\_ana_", "snake_case_id"),
    *("loja.example/__promo__/x", "https://loja.example/*a*/b_c_d", "__init__", "&amp; &copy;"),
    *("d`água e d`Oeste", "Total\n---", "Total\n===", "~10 a ~20 dias", "***.456.789-**", "<b>"),
    *("~~~ Promoção ~~~\nok", "```senha", "* R$ 20", "- R$ 20 de desconto", "senha: *Ab3xZ*"),
    *("# do pedido: 123", "CPF ***456789**", "a | b\n--|--\n1 | 2 | 3"),
]


@pytest.mark.parametrize("text", TYPED)
def test_sums_codes_and_addresses_stay_as_typed(text):
    assert from_markdown(text) == text
    for render in markdown, with_links:
        assert html.unescape(strip_tags(render(text))).strip() == text


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("Veja https://loja.example/a_b_c.", ["https://loja.example/a_b_c"]),
        ("(www.example.com.br/x)", ["http://www.example.com.br/x"]),
        ("nota.zip chegou.Obrigada", []),
        ("[a](javascript:alert(1)) javascript:alert(1)", []),
    ],
)
def test_bare_addresses_are_links_whoever_wrote_them(acme, admin, text, links):
    id = acme.say(text)
    acme.post(f"conversations/{id}/messages", text=text)
    page = admin.get(f"/inbox/{id}/").text
    assert re.findall(r'<a href="([^"]+)" [^>]*noreferrer', page) == links * 2


def test_a_list_keeps_its_numbers():
    assert re.findall(r'value="(\d)"', markdown("1. a\n3. b")) == ["1", "3"]


@pytest.mark.parametrize("words", ["-10%", "...e mais", "R$ 10", "10 dias"])
def test_bold_may_begin_with_a_sign(words):
    assert from_markdown(f"**{words}**") == f"*{words}*"
