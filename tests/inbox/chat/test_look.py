"""The chat's colour, logo and words, and its "Talk to a person" button."""

import random

import pytest
from coloraide import Color
from django.test import Client

from tenants.branding.palette import SCHEMES, palette_of
from tests.api import RETURNS
from tests.inbox.chat.visitor import PNG, file
from tests.tenants.people import events
from tests.tenants.test_admin import form_of, settings_page


def post_logo(tenant, content):
    headers = {"Authorization": f"Bearer {tenant.key}"}
    return Client().post("/api/v1/logo", {"file": file("logo.png", content)}, headers=headers)


def test_the_shops_words_are_shown_as_text(acme, visitor):
    acme.learn(*RETURNS)
    acme.configure(
        chat_color="FFD400",
        chat_greeting="Olá <b>você</b>",
        agent_name="Bia <i>",
        chat_privacy_url="https://loja.example/privacidade",
        handoff_notice="Já chamo alguém, 100% {humano}.",
    )
    page = visitor.open_page().text
    assert "Olá &lt;b&gt;você&lt;/b&gt;" in page and "--primary: #ffd400;" in page
    assert 'href="https://loja.example/privacidade"' in page
    for text in ("oi", "quero falar com uma pessoa"):
        acme.run_agent(visitor.say(text))
    said = visitor.reads()
    assert "Bia &lt;i&gt; · AI assistant" in said and "Meu nome é Bia &lt;i&gt;." in said
    assert "Já chamo alguém, 100% {humano}." in said


@pytest.mark.parametrize(
    "setting",
    [
        {"chat_color": "#fff;}"},
        {"chat_color": "azul"},
        {"chat_privacy_url": "javascript:alert(1)"},
        {"chat_position": "top"},
    ],
)
def test_a_bad_setting_is_refused_by_name(acme, setting):
    response = acme.request("PATCH", "settings", setting)
    assert (response.status_code, response.json()["error"]["field"]) == (400, *setting)


def test_any_colour_keeps_text_readable():
    dice = random.Random(1)
    colours = ["000", "fff", "777", "ff0", "00f", *(dice.randbytes(3).hex() for _ in range(60))]
    for colour in colours:
        for scheme, shades in palette_of(colour).items():
            pairs = [(shades["on-primary"], shades[name]) for name in ("primary", "primary-hover")]
            grounds = [*SCHEMES[scheme][:2], shades["primary-soft"]]
            pairs += [(shades["primary-ink"], ground) for ground in grounds]
            assert min(Color(text).contrast(ground) for text, ground in pairs) >= 4.5, colour


def test_a_logo_is_set_replaced_and_removed(acme, rival, visitor):
    rival.configure(chat_enabled=True)
    assert post_logo(acme, PNG).status_code == 204
    assert post_logo(acme, b"<svg onload='alert(1)'/>").status_code == 400
    assert post_logo(acme, PNG + bytes(2**20)).status_code == 413
    assert 'class="mark" src="/chat/acme/logo?' in visitor.open_page().text
    served = Client().get("/chat/acme/logo")
    assert (served.content, served["Content-Type"]) == (PNG, "image/png")
    assert Client().get("/chat/rival/logo").status_code == 404

    admin, page = acme.browser(), settings_page(acme)
    assert admin.post(page, form_of(acme, logo=file("new.png", PNG + b"2"))).status_code == 302
    assert acme.request("GET", "logo").content == PNG + b"2"
    assert "PNG, JPEG" in admin.post(page, form_of(acme, logo=file("a.png", b"words"))).text
    assert admin.post(page, form_of(acme, remove_logo=True)).status_code == 302
    assert Client().get("/chat/acme/logo").status_code == 404
    assert acme.request("GET", "logo").json()["error"]["code"] == "not_found"
    assert [len(events(acme, f"logo.{verb}")) for verb in ("changed", "removed")] == [2, 1]


def test_the_preview_shows_what_is_typed_and_saves_nothing(acme):
    typed = {"chat_color": "#12", "chat_greeting": "Bem-vinda!", "chat_position": "left"}
    page = acme.browser().get("/admin/chat-preview/", typed).text
    assert "Bem-vinda!" in page and "sample-launcher left" in page and "--primary" not in page
    assert acme.get("settings")["chat_greeting"] == ""


def test_the_button_calls_a_person_at_once_and_once(acme, visitor):
    acme.configure(inbox_debounce_ms=60_000)
    id = visitor.say("meu pedido")
    assert not visitor.look()["is_with_team"]
    for client_id in ("one", "one", "two"):
        assert visitor.send("…", client_id=client_id, wants_person=True).status_code < 300
    acme.run_agent(id)
    assert acme.conversation(id)["handoff"]["reason"] == "CUSTOMER_REQUEST"
    public = [each["author"] for each in acme.messages(id) if not each["private"]]
    assert public == ["customer", "customer", "system", "customer"]
    assert visitor.look()["is_with_team"]
