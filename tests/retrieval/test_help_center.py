from urllib.parse import urlsplit

import pytest
from django.test import Client

from tests.api import DELIVERY, RETURNS
from tests.cast import run_background
from tests.inbox.chat.visitor import Visitor

HOME = "/help/acme/"


@pytest.fixture
def article(acme):
    acme.configure(help_center_enabled=True)
    return acme.learn(*RETURNS, in_help_center=True)


def path_of(tenant, id):
    return urlsplit(tenant.get(f"documents/{id}")["url"]).path


def test_it_is_off_until_switched_on(acme):
    id = acme.learn(*RETURNS, in_help_center=True)
    assert acme.get(f"documents/{id}")["url"] is None
    for page in (HOME, f"{HOME}sitemap.xml", f"{HOME}{id}-trocas-e-devolucoes/", "/help/nobody/"):
        assert Client().get(page).status_code == 404


def test_a_chosen_article_is_listed_found_read_and_cited(acme, article):
    acme.configure(chat_enabled=True)
    acme.learn(*DELIVERY)
    path, anyone = path_of(acme, article), Client()
    for page, query in [(HOME, {}), (HOME, {"q": "como devolvo <b>?"}), (f"{HOME}sitemap.xml", {})]:
        text = anyone.get(page, query).text
        assert path in text and "prazo" not in text.lower() and "<b>" not in text
    assert path not in anyone.get(HOME, {"q": "capitais"}).text
    page = anyone.get(path)
    assert RETURNS[1] in page.text and "/chat/acme/embed.js" in page.text and not page.cookies

    visitor = Visitor()
    acme.run_agent(id := visitor.say("Em quantos dias posso trocar um produto?"))
    assert acme.messages(id, "ai")[0]["citations"][0]["url"].endswith(path)
    assert f'{path}"' in visitor.reads()

    acme.patch(f"documents/{article}", title="Trocas", text="Agora são 45 dias.")
    run_background()
    assert "45 dias" in anyone.get(path, follow=True).text


@pytest.mark.parametrize(
    "change", [{"classification": "internal"}, {"published": False}, {"in_help_center": False}]
)
def test_a_withdrawn_article_is_gone_at_once(acme, article, change):
    path, anyone = path_of(acme, article), Client()
    assert anyone.get(path).status_code == 200
    assert acme.patch(f"documents/{article}", **change)["url"] is None
    assert anyone.get(path).status_code == 404
    for page in (HOME, f"{HOME}?q=trocar", f"{HOME}sitemap.xml", path):
        assert "devolu" not in anyone.get(page).text


def test_an_internal_text_is_not_shown_while_its_public_replacement_is_read(acme, article):
    id = acme.learn("Margens", "O lucro é segredo.", classification="internal", in_help_center=True)
    acme.patch(f"documents/{id}", text="Nossos preços são justos.", classification="public")
    assert Client().get(f"{HOME}{id}-margens/").status_code == 404
    run_background()
    assert "justos" in Client().get(f"{HOME}{id}-margens/").text


def test_each_site_and_organization_has_its_own(acme, rival, article):
    rival.configure(help_center_enabled=True)
    acme.post("sites", slug="outlet")
    path = path_of(acme, acme.learn(*DELIVERY, site="outlet", in_help_center=True))
    anyone = Client()
    assert path not in anyone.get(HOME).text and path in anyone.get(HOME, {"site": "outlet"}).text
    assert anyone.get(path).status_code == 200
    assert anyone.get(path.replace("acme", "rival")).status_code == 404
