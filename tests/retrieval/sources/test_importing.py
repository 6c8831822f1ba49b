import gzip
import time
from urllib.parse import parse_qs, urlsplit

import pytest

from retrieval.sources.addresses import canonical, typed_address
from retrieval.sources.work import take_turn
from tests.retrieval.extraction import pdf_pages
from tests.retrieval.sources.syncing import add, documents, finish, skipped
from tests.standins.server import Response
from tests.standins.website import page, redirect, served

pytestmark = pytest.mark.usefixtures("random_vectors")
APP = '<html><body><div id="root"></div><script src="app.js"></script></body></html>'


def test_links_and_sitemaps_under_the_address_are_followed_and_each_page_stored_once(acme, website):
    links = ["a?utm_source=x#top", "a?fbclid=1", "a?print=1", "old", "/blog", "/ajuda-nao", "app"]
    links += ["secret", "hidden", "unlisted", "missing", "/files/manual.pdf", "mailto:a@b.example"]
    sitemap = f"<urlset><url><loc>{website.url}/ajuda/orphan</loc></url></urlset>"
    index = f"<sitemapindex><sitemap><loc>{website.url}/s.xml.gz</loc></sitemap></sitemapindex>"
    website.pages = {
        "/robots.txt": served(f"User-agent: *\nDisallow: /*secret\nSitemap: {website.url}/i.xml"),
        "/i.xml": served(index),
        "/s.xml.gz": served(gzip.compress(sitemap.encode())),
        "/ajuda": redirect("/ajuda/"),
        "/ajuda/": page("Ajuda", "Escolha um assunto.", *links),
        "/ajuda/a": page("Trocas", "Em até 30 dias."),
        "/ajuda/old": redirect("a"),
        "/ajuda/orphan": served("<p>Preço à vista.".encode("latin-1"), "text/html; charset=latin1"),
        "/ajuda/app": served(APP, "text/html"),
        "/ajuda/hidden": page("Oculta", "Não.", head='<meta name="ROBOTS" content="noindex">'),
        "/ajuda/unlisted": page("Fora", "Também não.", headers={"X-Robots-Tag": "noindex"}),
        "/files/manual.pdf": served(pdf_pages.pdf([pdf_pages.text("Lave a caneca com cuidado.")])),
    }
    source = add(acme, f" {website.url}/ajuda ")

    assert (source["status"], source["pages"], source["error"]) == ("ready", 4, None)
    found = documents(acme, website)
    assert found.keys() == {"/ajuda/", "/ajuda/a", "/ajuda/orphan", "/files/manual.pdf"}
    assert acme.get(f"documents/{found['/ajuda/orphan']['id']}")["text"] == "Preço à vista."
    assert skipped(acme, website, source) == {
        "/ajuda/a?print=1": "duplicate",
        "/ajuda/old": "moved",
        "/ajuda/app": "javascript",
        "/ajuda/secret": "robots",
        "/ajuda/hidden": "noindex",
        "/ajuda/unlisted": "noindex",
        "/ajuda/missing": "gone",
    }
    assert not {"/ajuda/secret", "/blog", "/ajuda-nao"} & set(website.paths)
    assert len(website.paths) == len(set(website.paths))


def test_a_parameter_that_may_choose_the_content_is_kept(acme, website):
    website.pages["/"] = page("Loja", "Canecas.", "p?ref=1", "p?ref=2", "trocas?ref=menu", "trocas")
    website.pages["/p"] = lambda request: page("Caneca", f"Modelo {request.path[-1]}.")
    add(acme, website.url)
    assert documents(acme, website).keys() == {"/", "/p?ref=1", "/p?ref=2", "/trocas"}


def test_a_calendar_stops_at_the_limit_and_crowds_no_article_out(acme, website):
    def calendar(request):
        day = int(parse_qs(urlsplit(request.path).query)["day"][0])
        return page(f"Dia {day}", f"Agenda do dia {day}.", f"?day={day + 1}", f"?day={day - 1}")

    website.pages["/agenda"] = calendar
    website.pages["/"] = page("Loja", "Canecas.", "agenda?day=0", "trocas", "entrega")
    source = add(acme, website.url, max_pages=4)
    assert (source["status"], source["pages"], source["reached_limit"]) == ("ready", 4, True)
    assert {"/trocas", "/entrega"} < documents(acme, website).keys()
    assert len(website.paths) < 10


@pytest.mark.parametrize(
    ("path", "response", "words"),
    [
        ("/", served(APP, "text/html"), "needs JavaScript"),
        ("/", redirect("/account/login?next=/", 302), "asks for a login"),
        ("/", redirect("/"), "redirects without end"),
        ("/robots.txt", served("User-agent: Balcao\nDisallow: /"), "robots.txt does not let"),
        ("/robots.txt", Response(b"", 500), "robots.txt gave the error HTTP 500"),
    ],
)
def test_a_website_that_cannot_be_read_says_why(acme, website, path, response, words):
    acme.configure(language="en")
    website.pages[path] = response
    source = add(acme, website.url)
    assert (source["status"], source["pages"]) == ("failed", 0)
    assert words in source["error"]


def test_a_private_address_is_not_fetched_unless_allowed(acme, website, settings):
    settings.ALLOW_PRIVATE_URLS = False
    assert "BALCAO_ALLOW_PRIVATE_URLS" in add(acme, website.url)["error"]
    assert not website.requests


def test_it_waits_as_long_as_the_website_asks(acme, website):
    website.pages["/robots.txt"] = served("User-agent: *\nCrawl-delay: 30")
    source = acme.post("sources", url=website.url)
    assert take_turn(5) and not take_turn(5)
    assert website.paths == ["/robots.txt"]

    answers = [website.pages["/trocas"], Response(b"", 429, {"Retry-After": "1"})]
    website.pages["/trocas"] = lambda request: answers.pop()
    assert finish(acme, source["id"])["pages"] == 3


def test_requests_are_spaced_out(acme, website):
    acme.post("sources", url=website.url)
    started = time.monotonic()
    take_turn(0.6)
    assert 0 < len(website.requests) <= 1 + 4 * (time.monotonic() - started)


@pytest.mark.parametrize(
    "url", ["ftp://a.example", "https://a:b@a.example", "no address", "http://"]
)
def test_a_bad_address_is_refused(acme, url):
    response = acme.request("POST", "sources", {"url": url})
    assert (response.status_code, response.json()["error"]["field"]) == (400, "url")


def test_an_address_has_one_spelling():
    assert typed_address("Loja.Example/Ajuda") == "https://loja.example/Ajuda"
    spellings = [
        "HTTP://a.example:80/x/../ação?b=2&a=1&gclid=9#f",
        "http://a.example/a%c3%a7ão?a=1&b=2",
    ]
    assert {canonical(each) for each in spellings} == {"http://a.example/a%C3%A7%C3%A3o?a=1&b=2"}
