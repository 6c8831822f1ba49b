import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.reading import read, texts

BODY = "Você tem sete dias para devolver qualquer produto comprado no site. " * 3 + "É grátis."


def links(*labels, between=" "):
    return between.join(f'<a href="https://loja.example/{n}">{x}</a>' for n, x in enumerate(labels))


def page(above="", below=""):
    return f"<main>{above}<h1>Trocas</h1><p>{BODY}</p>{below}</main>"


@pytest.mark.parametrize(
    "html",
    [
        page(above=f"<div>{links('Início', 'Ajuda', between=' &gt; ')} &gt; Trocas</div>"),
        page(above=f'<ol class="c-breadcrumb"><li>{links("Início")}<li>Trocas</ol>'),
        page(below=f"<p>Você está aqui: {links('Início', 'Ajuda', between=' » ')}</p>"),
        page(below=f"<p>Idiomas disponíveis: {links('en', 'pt-br', between=' | ')}</p>"),
        page(below=f"<ul><li>{links('English', 'Português (Brasil)', between='<li>')}</ul>"),
        page(below=f"<div>{links('« Anterior', 'Próxima »')}</div><p>{links('Back to top')}</p>"),
        page(below='<div><h3>Veja também</h3><ul><li><a href="#c">Comentários</a></ul></div>'),
        page(below='<div>Tags: <a href="/tags/a">frete</a> <a href="/tags/b">pix</a></div>'),
        page(above="<nav>Menu</nav>", below="<script>track()</script><del>Dez dias.</del>"),
    ],
    ids=["trail", "named", "here", "codes", "languages", "steps", "jumps", "tags", "marked"],
)
def test_navigation_is_dropped(html):
    assert read("a.html", html).blocks == [Block(BODY, ("Trocas",))]


@pytest.mark.parametrize(
    ("html", "kept"),
    [
        (f"<p>Abra {links('Conta', 'Pedidos', between=' > ')}</p>", "Pedidos"),
        ('<p>Manual: <a href="en.pdf">English</a> <a href="es.pdf">Español</a></p>', "Español"),
        (f"<ul><li>{links('Formulário', 'Etiqueta', between='<li>')}</ul>", "Etiqueta"),
    ],
    ids=["instruction", "downloads", "list"],
)
def test_links_that_tell_something_stay(html, kept):
    assert kept in texts("a.html", page(below=html))[-1]


def test_a_notes_title_does_not_head_what_follows_the_note():
    html = '<h2>Frete</h2><div class="note"><h3>Nota</h3>Só no Sul.</div><p>Custa dez.</p>'
    assert read("a.html", html).blocks[-1] == Block("Custa dez.", ("Frete",))


def test_stacked_header_rows_make_one_name():
    html = (
        "<table><tr><th rowspan=2>Plan<th colspan=2>Price<tr><th>Month<th>Year"
        "<tr><td>Basic<td>$1<td>$10</table>"
    )
    assert texts("a.html", html) == ["Plan: Basic | Price Month: $1 | Price Year: $10"]


def test_a_list_in_a_cell_stays_under_its_column_name():
    html = "<table><tr><th>Has<th>Price<tr><td><ul><li>Chat<li>Mail</ul><td>$5</table>"
    assert texts("a.html", html) == ["Has:\n  - Chat\n  - Mail\nPrice: $5"]


def test_the_name_of_an_empty_column_is_not_lost():
    html = "<table><tr><th>Item<th>Price<th>Signature<tr><td>Mug<td>$5<td></table>"
    assert texts("a.html", html) == ["Signature", "Item: Mug | Price: $5"]
