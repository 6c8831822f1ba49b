import pytest
from django.template.loader import render_to_string
from django.test import Client, RequestFactory

from config.ops.demo.desk import furnish
from inbox.models import Label, SavedReply
from tests.inbox.chat.visitor import Visitor


def test_it_is_off_until_an_admin_turns_it_on(acme):
    def statuses():
        pages = [Client().get(f"/chat/acme/{path}") for path in ("", "embed.js")]
        return [r.status_code for r in (*pages, Visitor().get("messages"), Visitor().send())]

    assert statuses() == [404] * 4
    assert Client().get("/chat/acme/").content == Client().get("/chat/nobody/").content
    acme.configure(chat_enabled=True)
    assert statuses() == [200, 200, 200, 201]


@pytest.mark.parametrize("site", ["nowhere", "%00", "x" * 300])
def test_an_unknown_site_has_no_chat(visitor, site):
    assert Client().get(f"/chat/acme/?site={site}").status_code == 404


def test_only_the_listed_origins_may_frame_it(acme, visitor):
    alone = Client().get("/chat/acme/")
    acme.configure(chat_origins=["https://Shop.example.com/", "https://*.example.org"])
    framed = Client().get("/chat/acme/")

    assert "frame-ancestors 'none'" in alone["Content-Security-Policy"].split("; ")
    assert alone["X-Frame-Options"] == "DENY"
    policy = dict(part.split(" ", 1) for part in framed["Content-Security-Policy"].split("; "))
    assert set(policy["frame-ancestors"].split()) == {
        "https://shop.example.com",
        "https://*.example.org",
    }
    assert policy["default-src"] == "'self'"
    assert "X-Frame-Options" not in framed
    assert not framed.cookies


@pytest.mark.parametrize(
    ("theirs", "browser", "shown"),
    [
        ("pt-br", "en-GB,pt;q=0.5", "en"),
        ("en", "pt-PT", "pt-br"),
        ("pt-br", "de,en;q=0.5", "en"),
        ("pt-br", "de,*;q=0.1", "pt-br"),
        ("pt-br", "", "pt-br"),
    ],
)
def test_the_language_is_the_browsers_or_else_the_organizations(acme, theirs, browser, shown):
    acme.configure(chat_enabled=True, language=theirs)

    page = Client().get("/chat/acme/", headers={"Accept-Language": browser})

    assert f'<html lang="{shown}">' in page.text


def test_the_tag_that_admins_copy_names_this_server(acme):
    context = {"organization": acme.organization, "request": RequestFactory().get("/", secure=True)}

    help = render_to_string("chat/embed_help.html", context)

    assert 'src="https://testserver/chat/acme/embed.js"' in help


def test_the_demo_turns_it_on_once_and_leaves_an_admins_changes_alone(acme):
    with acme.scope():
        furnish(acme.organization)
        assert acme.get("settings")["chat_enabled"]
        assert Label.objects.exists()
        assert SavedReply.objects.exists()
        acme.configure(chat_enabled=False)
        Label.objects.all().delete()

        furnish(acme.organization)

        assert not acme.get("settings")["chat_enabled"]
        assert not Label.objects.exists()


def test_a_demo_that_is_already_in_use_is_not_opened_to_the_public(acme):
    acme.say("oi")

    with acme.scope():
        furnish(acme.organization)

    assert not acme.get("settings")["chat_enabled"]
