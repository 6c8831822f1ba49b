import pytest

from retrieval.extraction import ExtractionError
from retrieval.extraction.html.page import read_markup
from retrieval.sources.reading.notices import notice_in

BANNER = "Usamos cookies para melhorar a sua experiência neste site. " * 15
LEGAL = "Loja Azul Ltda, Rua das Flores 100. Todos os direitos reservados. "
ARTICLE = "A troca vale por trinta dias. " * 6
SCRIPT = '<script src="app.js"></script>'


@pytest.mark.parametrize(
    ("body", "notice"),
    [
        ("<h1>Página em manutenção</h1>", "maintenance"),
        ("<h1>Manutenção programada</h1>", "maintenance"),
        ("<h1>Site temporariamente indisponível</h1>", "maintenance"),
        ("<h1>Scheduled maintenance</h1>", "maintenance"),
        ("<h1>Ops! Página não encontrada</h1>", "gone"),
        ("<h1>Oops! That page can’t be found.</h1>", "gone"),
        ("<h1>Ops!</h1><p>Não encontramos o que você procura.", "gone"),
        ("<h1>Manutenção da bicicleta</h1><p>Lubrifique a corrente.", ""),
        ("<h1>Produto indisponível</h1><p>Não encontrou o que procura? Escreva.", ""),
        (f"<h1>Como mudar a senha da conta</h1><p>{ARTICLE * 5}<input type=password>", ""),
        (f"<div id=root></div><div class=lgpd-banner>{BANNER}</div>{SCRIPT}", "javascript"),
        (f"<div id=app>Carregando…</div><footer>{LEGAL * 15}</footer>{SCRIPT}", "javascript"),
        (f"<div id=app></div><p>{LEGAL * 3}</p>{SCRIPT}", "javascript"),
        (f"<nav><a href=/a>A</a></nav><main id=content></main>{SCRIPT}", "javascript"),
        (f"<h1>Trocas</h1><p>{ARTICLE}</p><div id=app></div>{SCRIPT}", ""),
    ],
)
def test_a_notice_is_told_from_a_real_page(body, notice):
    markup = f"<title>Loja Azul</title><body>{body}"
    try:
        text = read_markup(markup).text
    except ExtractionError:
        text = ""
    assert notice_in(markup, "Loja Azul", text) == notice


@pytest.mark.parametrize(
    "opening",
    [
        "div id=onetrust-consent-sdk",
        "div id=cookie-law-info-bar",
        "div class=cky-consent-container",
        "div class=lgpd-banner",
        "section class=cookie-banner",
    ],
)
def test_a_cookie_banner_is_left_out_and_the_cookie_policy_is_not(opening):
    box = f"<{opening}><p>{BANNER}</p>"
    assert read_markup(f"<h1>Trocas</h1><p>Em 30 dias.</p>{box}").text == "Trocas\n\nEm 30 dias."
    assert BANNER.strip() in read_markup(f"<h1>Política de cookies</h1>{box}").text
    assert BANNER.strip() in read_markup(f"<{opening}><h2>Cookie policy</h2><p>{BANNER}").text
