import pytest
from selectolax.lexbor import LexborHTMLParser

from inbox.channels.email.body import safe_html

PICTURES = {"logo@acme": "/attachments/7/"}
PIXEL = "data:image/png;base64,AAAA"


def attributes(html, tag):
    return LexborHTMLParser(safe_html(html, PICTURES)).css_first(tag).attributes


@pytest.mark.parametrize(
    "html",
    [
        '<p style="color:rgb(200, 0, 0);font-weight:bold">a <i>b</i></p>',
        '<table border="1"><tbody><tr><td colspan="2" bgcolor="#eee">a</td></tr></tbody></table>',
        '<ol start="3"><li><font color="red">a &lt;b&gt;</font></li></ol>',
        f'<img src="{PIXEL}">',
    ],
)
def test_it_keeps_ordinary_formatting(html):
    assert safe_html(html, {}) == html


@pytest.mark.parametrize(
    "html",
    [
        "<script>run()</script>a",
        "<style>@import 'https://far.example/a.css'</style>a",
        '<link rel="stylesheet" href="https://far.example/a.css">a',
        '<meta http-equiv="refresh" content="0;https://far.example"><base href="//far.example">a',
        '<form action="https://far.example"><input name="password"><button>a</button></form>',
        '<iframe src="https://far.example">b</iframe><object data="//far.example"></object>a',
        '<svg><image href="https://far.example/a.png"/></svg><video poster="//far.example">a',
        "<head><title>b</title></head><!--[if mso]>b<![endif]-->a",
    ],
)
def test_it_drops_what_runs_submits_or_fetches(html):
    assert safe_html(html, {}) == "a"


def test_it_drops_handlers_and_backgrounds():
    html = '<table onclick="run()" id="a" class="b" background="https://far.example/a.png">'

    assert attributes(html, "table") == {}


@pytest.mark.parametrize(
    "declaration",
    [
        "background:url(https://far.example/a.png)",
        "background:red URL('//far.example/a.png')",
        r"background:\75rl(//far.example/a.png)",
        "background:image-set('//far.example/a.png' 1x)",
        "color:rgb(url(//far.example))",
        "border-image:url(//far.example/a.png)",
        "width:expression(run())",
        "position:fixed",
    ],
)
def test_it_drops_styles_that_fetch_or_cover(declaration):
    assert attributes(f'<p style="{declaration};color:red">', "p") == {"style": "color:red"}


def test_it_drops_a_style_of_endless_brackets():
    assert attributes(f'<p style="color:{"rgb(" * 450}">', "p") == {}


@pytest.mark.parametrize(
    "source",
    [
        "https://far.example/a.png",
        "//far.example/a.png",
        "/attachments/8/",
        "cid:unknown",
        "data:image/svg+xml;base64,AAAA",
    ],
)
def test_any_other_picture_leaves_its_alt_text(source):
    html = f'<img src="{source}" srcset="https://far.example/a.png 2x" alt="Logo">'

    assert attributes(html, "img") == {"alt": "Logo"}


@pytest.mark.parametrize("source", ["cid:logo@acme", "CID:logo%40acme"])
def test_it_shows_attached_pictures(source):
    assert attributes(f'<img src="{source}">', "img") == {"src": "/attachments/7/"}


@pytest.mark.parametrize(
    "address", ["https://a.example/?a=1", "mailto:m@a.example", "tel:+15550100"]
)
def test_a_link_opens_apart_from_the_inbox(address):
    assert attributes(f'<a href="{address}" target="_top" rel="opener">a</a>', "a") == {
        "href": address,
        "target": "_blank",
        "rel": "noopener noreferrer",
    }


@pytest.mark.parametrize(
    "address",
    ["javascript:run()", " java&#9;script:run()", PIXEL, "cid:logo@acme", "/admin/", "http:admin"],
)
def test_any_other_link_loses_its_address(address):
    assert "href" not in attributes(f'<a href="{address}">a</a>', "a")


def test_it_survives_a_broken_character():
    assert safe_html("a\ud800b", {}) == "a?b"


def test_a_long_run_of_escapes_comes_out_whole():
    html = "a&amp;b&nbsp;" * 50_000

    assert safe_html(html, {}) == html
