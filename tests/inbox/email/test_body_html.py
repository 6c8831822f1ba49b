import time
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inbox.channels.email.body import Body, safe_html
from tests.inbox.email.bodies import HEAD_PT, OLD, PLAIN, PT, WROTE_PT, read

NAMES = ["p", "div", "br", "li", "ol", "table", "tr", "td", "pre", "b", "blockquote"]
WROTE = escape(WROTE_PT)
HEAD = escape(HEAD_PT).replace("\n", "<br>")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            "<p>Um\n  <b>do</b>is</p><p>Três &amp; quatro<br>cinco",
            "Um dois\n\nTrês & quatro\ncinco",
        ),
        ("<div>a</div><div>b<br></div><div><br></div><div>c</div>", "a\nb\n\nc"),
        ("<p class=MsoNormal>a<p class=MsoNormal>b<p class=MsoNormal>&nbsp;<p>c", "a\nb\n\nc"),
        ("<ol start=3><li>a<ul><li>b</ul><li><p>c</ol>", "3. a\n  - b\n\n4. c"),
        ("<table><tr><th>Item<th>Qtd<tr><td><p>Jarra</p><td><p>2</table>", "Item | Qtd\nJarra | 2"),
        ('<a href="https://a.example/1">o pedido</a>', "o pedido (https://a.example/1)"),
        ('<a href="https://www.a.example/">a.example</a>', "a.example"),
        ('<a href="mailto:m@a.example">m@a.example</a> <a href="#x">b</a>', "m@a.example b"),
        ("<pre>a\n  b</pre>", "a\n  b"),
        ('a<img alt="Nota" src="cid:1"><img src="cid:2">', "a [image: Nota]"),
        ("<title>x</title><style>p{}</style><script>x</script><!-- x -->a", "a"),
        ('<div style="DISPLAY: none">x</div><span style="font-size:0">x</span>a', "a"),
        ('<div style="max-height:0;overflow:hidden">x</div><p hidden>x</p>a', "a"),
        ('<div style="font-size:0"><p style="font-size:14px;opacity:0.9">a</p></div>', "a"),
        ('a<blockquote style="margin:0 0 0 40px;border:none">b</blockquote>', "a\n\nb"),
    ],
)
def test_html_becomes_readable_text(html, text):
    assert read(html=html) == Body(text, "")


@pytest.mark.parametrize(
    "rest",
    [
        f"<blockquote>{OLD}</blockquote>",
        f'<div class="gmail_quote"><div>{WROTE}<br></div><blockquote>{OLD}</blockquote></div>',
        f'<div class="gmail_quote">{OLD}</div>',
        f'<hr><div id="divRplyFwdMsg"><b>Von:</b> Acme</div><div>{OLD}</div>',
        f"<p class=MsoNormal>{HEAD}</p><p class=MsoNormal>{OLD}</p>",
        f'<div class="moz-cite-prefix">{WROTE}</div><blockquote type="cite">{OLD}</blockquote>',
        f"<blockquote type=cite>{WROTE}</blockquote><blockquote type=cite>{OLD}</blockquote>",
        f'<div class="yahoo_quoted"><div>{WROTE}</div><div>{OLD}</div></div>',
        f'<br>-- <br><div class="gmail_signature">Maria<br>{OLD[11:]}</div><blockquote>{OLD}',
        f'<pre class="moz-signature">-- \nMaria</pre><blockquote>{OLD}</blockquote>',
    ],
)
def test_it_folds_quoted_html(rest):
    body = read(html=f"<div>{PT}</div>{rest}")

    assert body.text == PT
    assert OLD in body.quoted


@pytest.mark.parametrize(
    "html",
    [
        f'<div class="gmail_quote">{WROTE}<blockquote>Cor?</blockquote><div>{PT}</div></div>',
        f'<div class="moz-cite-prefix">{PT}<br><br>{WROTE}</div><blockquote>{OLD}</blockquote>',
        f'<div class="gmail_signature">{PT}<br>Maria</div>',
    ],
)
def test_it_keeps_words_typed_inside_the_programs_boxes(html):
    assert read(html=html).text == PT


@pytest.mark.parametrize(
    "forward",
    [
        f'<div class="gmail_quote">---------- Forwarded message ---------<br>{HEAD}<p>{OLD}</div>',
        f"<blockquote type=cite><div>Begin forwarded message:</div>{HEAD}<p>{OLD}</blockquote>",
        f'<hr><div id="divRplyFwdMsg">{HEAD}</div><p>{OLD}</p>',
    ],
)
def test_it_keeps_a_forwarded_mail(forward):
    body = read(html=f"<p>Vejam.</p>{forward}", subject="Fwd: Pedido")

    assert body.text.endswith(f"{HEAD_PT}\n\n{OLD}")
    assert body.quoted == ""


@pytest.mark.parametrize("mail", PLAIN.values(), ids=PLAIN)
def test_a_mail_reads_the_same_in_html(mail):
    html = "<br>".join(escape(mail.source).splitlines())

    assert (
        read(html=html, subject=mail.subject).text == read(mail.source, subject=mail.subject).text
    )


@pytest.mark.parametrize("stub", ["", " \n", "Please view this message in HTML."])
def test_a_stub_does_not_hide_the_html(stub):
    assert read(stub, html=f"<p>{PT}</p>") == Body(PT, stub.strip())


def test_a_short_plain_part_gives_way_to_much_fuller_html():
    assert read("Aviso", html=f"<p>{PT}</p>").text == f"Aviso\n\n{PT}"


@pytest.mark.parametrize("html", ["<p>O site trava no <b>navegador</b></p>", "<img src=cid:1>"])
def test_a_real_plain_part_is_preferred(html):
    assert read("O site trava no *navegador*", html=html) == Body("O site trava no *navegador*", "")


@pytest.mark.parametrize(
    "unit", ["<div>", "<blockquote>a", "<ul><li>", "<table><tr><td>", "<p><b id={}>a", "<a ", "<"]
)
def test_deep_or_broken_html_is_read_quickly(unit):
    html = "".join(map(unit.format, range(10_000))) + "><p>fim"
    started = time.process_time()

    body = read(html=html)

    assert "fim" in body.text + body.quoted
    assert "fim" in safe_html(html, {})
    assert time.process_time() - started < 5


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.sampled_from([f"<{end}{name}>" for end in ("", "/") for name in NAMES]),
        max_size=20,
    )
)
def test_no_word_is_lost_in_misnested_html(tags):
    body = read(html="".join(f"{tag} w{at}x " for at, tag in enumerate(tags)))

    assert all(f"w{at}x" in body.text + body.quoted for at in range(len(tags)))
