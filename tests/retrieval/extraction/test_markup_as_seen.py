"""HTML and Markdown say what a browser shows of them."""

import json

import pytest

from retrieval.chunking import indexed_text
from retrieval.extraction import Block
from tenants.lib.text import fold
from tests.retrieval.extraction.reading import read, texts

OLD = "A entrega é grátis."


@pytest.mark.parametrize("name", ["a.html", "a.md", "a.json"])
@pytest.mark.parametrize(
    "unseen",
    [
        "<s>{}</s>",
        "<strike>{}</strike>",
        '<del datetime="2024"><b>{}</b></del>',
        '<span style="text-decoration: line-through">{}</span>',
        '<span style="display:none">{}</span>',
        '<span style="visibility: hidden">{}</span>',
        "<span hidden>{}</span>",
    ],
)
def test_struck_and_hidden_text_is_left_out(name, unseen):
    source = f"Frete: {unseen.format(OLD)} Custa dez."
    assert texts(name, json.dumps([source]) if "json" in name else source) == ["Frete: Custa dez."]


@pytest.mark.parametrize(
    "rule",
    [
        ".c1{text-decoration-line:underline line-through}",
        "h1, p > .c1 { DISPLAY : none } span { display: inline }",
        "@media screen { #old { opacity: 0 } }",
        ".c1{font-size:0}",
        ".c1{color:#FFF}",
        ".c1{position:absolute;left:-9999px}",
        "a:::b{display:none} .c1{display:none!important} #old{display:none}",
    ],
)
def test_a_style_sheet_strikes_and_hides_too(rule):
    html = f"<style>{rule}</style><p><span id=old class=c1>{OLD}</span> Custa dez.</p>"
    assert texts("a.html", html) == ["Custa dez."]


@pytest.mark.parametrize(
    "rule",
    [
        "@media print{.c1{display:none}}",
        ".c1{display:none} @media (min-width:40em){.c1{display:block}}",
        ".c1{display:none} .open .c1{display:block}",
        "#new{text-decoration:none} .c1{text-decoration:line-through}",
        ".c1{opacity:0;animation:fade 1s}",
        ".c1{color:white} body{background:navy}",
        "body{display:none}",
    ],
)
def test_text_that_a_visitor_gets_to_see_stays(rule):
    assert texts("a.html", f"<style>{rule}</style><p id=new class=c1>Dez.</p>") == ["Dez."]


def test_an_answer_that_opens_under_its_question_stays():
    html = "<style>.a{display:none}</style><p>Há frete?</p><p class=a>Sim.</p>"
    assert texts("a.html", html) == ["Há frete?", "Sim."]


def test_a_struck_cell_keeps_its_column():
    html = (
        "<style>.x{text-decoration:line-through}</style><table><tr><th>Item<th>De<th>Por"
        "<tr><td>Caneca<td class=x>20<td>15<tr class=x><td>Prato<td>9<td>8"
        "<tr><td>Copo<td>5<td>4</table>"
    )
    assert texts("a.html", html) == ["Item: Caneca | Por: 15", "Item: Copo | De: 5 | Por: 4"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        (f"~~{OLD}~~ Custa dez.", "Custa dez."),
        ("De ~~R$ **20**\nou 30~~ por R$ 15", "De por R$ 15"),
        ("Dez. <!-- mudar\n\nem maio -->", "Dez."),
        ("1. ~~Ligue~~\n2. Escreva", "2. Escreva"),
        ("1. Ligue\n1. Escreva", "1. Ligue\n2. Escreva"),
        ("De ~5 a ~7 dias, ~~ ou ~~ `~~x~~`", "De ~5 a ~7 dias, ~~ ou ~~ ~~x~~"),
        ("```\n~~x~~ <!-- y -->\n```", "~~x~~ <!-- y -->"),
    ],
)
def test_markdown_reads_as_it_is_shown(source, shown):
    assert texts("a.md", source) == [shown]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<ol start=7><li>A<li value=10>B<li>C</ol>", "7. A\n10. B\n11. C"),
        ("<ol type=a start=26><li>A<li>B<li type=I>C</ol>", "z. A\naa. B\nXXVIII. C"),
        ("<ol reversed><li>A<li>B</ol>", "2. A\n1. B"),
        ("<ol start=-1><li>A<li>B</ol>", "-1. A\n0. B"),
        ('<ol style="list-style-type:lower-roman"><li>A<li>B</ol>', "i. A\nii. B"),
        ("<ol><li><s>A</s><li hidden>B<li>C</ol>", "2. C"),
    ],
)
def test_list_items_have_the_numbers_that_a_browser_gives_them(html, shown):
    assert texts("a.html", html) == [shown]


def test_a_struck_first_item_leaves_its_list_whole():
    assert texts("a.md", "Formas:\n- ~~Boleto~~\n- Pix") == ["Formas:", "- Pix"]


def test_a_heading_in_a_list_has_its_number():
    assert read("a.html", "<ol start=7><li><h2>Frete</h2>Dez.</ol>").blocks == [
        Block("Dez.", ("7. Frete",))
    ]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("R$ 10<sup>1</sup>, à vista", "R$ 10^1, à vista"),
        ("R$ 10<sup>1,2</sup>", "R$ 10^1,2"),
        ('R$ 10<sup><a href="#n1">1</a></sup>', "R$ 10^1"),
        ("R$ 10<sub>1</sub> e H<sub>2</sub>O", "R$ 10_1 e H2O"),
        ("Em <sup>1</sup>10 dias, 1<sup>o</sup> andar", "Em ^1 10 dias, 1o andar"),
    ],
)
def test_a_footnote_mark_never_joins_a_number(name, source, shown):
    assert texts(name, source) == [shown]


def test_a_mark_that_only_css_or_a_link_sets_apart_joins_no_number():
    html = '<style>.n{vertical-align:super}</style>10<span class=n>1</span> e 20<a href="#n">2</a>'
    assert texts("a.html", html) == ["10^1 e 20^2"]
    assert texts("a.md", "R$ 10[1](#nota)") == ["R$ 10^1"]


def test_a_raised_digit_stays_in_the_text_and_apart_in_the_index():
    (text,) = texts("a.txt", "R$ 10¹ por m²")
    assert (text, fold(indexed_text("", text))) == ("R$ 10¹ por m²", "r$ 10 1 por m2")


@pytest.mark.parametrize(
    "html",
    [
        f"<h2>Quanto custa?</h2><p hidden>{OLD}</p><p>Custa dez.</p>",
        f"<div class=tabela-precos><p hidden>{OLD}</p><p>Custa dez.</p></div>",
    ],
)
def test_hidden_text_beside_a_visible_answer_is_no_answer(html):
    assert texts("a.html", html) == ["Custa dez."]


@pytest.mark.parametrize(
    "html",
    [
        r"<style>.a{display:none}@media (min-width:9px){.md\:b{display:block}}</style>"
        "<p class='a md:b'>",
        "<style media='(max-width:600px)'>.a{display:none}</style><p class=a>",
        "<style>.a{display:none}</style><h3 onclick='open(this)'>Frete</h3><p class=a>",
        "<style>.a{visibility:hidden}</style><p class=a data-animation=fade>",
    ],
)
def test_text_that_shows_on_a_wide_screen_or_after_a_script_stays(html):
    assert texts("a.html", f"{html}Custa dez.</p>") == ["Custa dez."]


def test_a_sentence_that_a_style_sheet_hides_is_named_in_a_warning():
    page = read("a.html", f"<style>.a{{display:none}}</style><p>Custa dez.<p class=a>{OLD}")
    assert [each.params for each in page.warnings] == [{"example": OLD}]
