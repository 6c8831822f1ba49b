from datetime import timedelta

import pytest

from retrieval.sources.corrections import merge
from retrieval.sources.work import take_turn
from tests.api import DELIVERY, RETURNS
from tests.retrieval.helpers import as_owner, stored_files, texts
from tests.retrieval.sources.syncing import add, documents, finish, skipped, sync
from tests.standins.script import DROP
from tests.standins.server import Response
from tests.standins.website import page, redirect, served

NOINDEX = '<meta name="robots" content="noindex">'
LOGIN = '<main><h1>Entrar</h1><form><input name="u"><input type="password"></form></main>'


@pytest.fixture
def source(acme, website, random_vectors):
    source = add(acme, website.url)
    random_vectors.clear()
    return source


def test_only_what_changed_is_embedded_and_what_was_removed_goes(
    acme, website, source, random_vectors
):
    before = documents(acme, website)
    website.pages["/trocas"] = page(*RETURNS, "/", footer="Gerado às 10:32")
    assert sync(acme, source)["status"] == "ready"
    assert documents(acme, website) == before and not random_vectors

    website.pages["/trocas"] = page(RETURNS[0], "Agora são 60 dias.", "/")
    del website.pages["/entrega"]
    assert sync(acme, source)["pages"] == 2
    assert documents(acme, website)["/trocas"]["id"] == before["/trocas"]["id"]
    assert len(random_vectors) == 1 and "60 dias" in random_vectors[0]
    assert not any("úteis" in text or "30 dias" in text for text in texts(acme))


def test_outages_walls_and_challenges_remove_and_replace_nothing(acme, website, source):
    before, sound = documents(acme, website), dict(website.pages)
    troubles = [
        DROP,
        Response(b"", 503),
        Response(b"", 403),
        redirect("/login", 302),
        served(LOGIN, "text/html"),
        page("Just a moment...", "One more step.", head=NOINDEX),
        page("Loja Azul", "Um aviso em palavras que ninguém previu.", "/"),
        lambda request: page("Aguarde", f"Pedido {len(website.requests)}.", head=NOINDEX),
    ]
    for trouble in troubles:
        website.pages, website.instead = sound, trouble
        assert sync(acme, source)["status"] == "failed", trouble
        website.pages, website.instead = sound | {"/trocas": trouble, "/entrega": trouble}, None
        sync(acme, source)
        assert documents(acme, website) == before, trouble
        assert skipped(acme, website, source).keys() == {"/trocas", "/entrega"}
    website.pages = sound
    assert sync(acme, source)["error"] is None and not skipped(acme, website, source)


def test_most_pages_vanishing_is_believed_only_after_a_day(acme, website, source):
    website.pages["/trocas"] = page(*RETURNS, "pix")
    website.pages["/pix"] = page("Pix", "Aceitamos Pix.")
    sync(acme, source)
    website.pages = {"/": website.pages["/"]}
    assert (sync(acme, source)["status"], len(documents(acme, website))) == ("failed", 4)
    as_owner("UPDATE retrieval_source SET missing_since = missing_since - interval '1 day'")
    assert sync(acme, source)["pages"] == 1


def test_a_page_that_moves_keeps_its_document_and_a_deleted_one_stays_out(acme, website, source):
    before = documents(acme, website)
    acme.ok("DELETE", f"documents/{before['/trocas']['id']}")
    website.pages |= {"/entrega": redirect("/frete"), "/frete": page(*DELIVERY, "/")}
    sync(acme, source)
    after = documents(acme, website)
    assert after.keys() == {"/", "/frete"} and after["/frete"]["id"] == before["/entrega"]["id"]
    acme.post(f"sources/{source['id']}/restore")
    assert finish(acme, source["id"])["pages"] == 3


def test_the_schedule_starts_a_sync_unless_it_is_paused(acme, website, source):
    path = f"sources/{source['id']}"
    assert not take_turn(0)
    as_owner("UPDATE retrieval_source SET synced_at = now() - interval '2 hours'")
    acme.patch(path, every_hours=1)
    assert take_turn(0) and acme.get(path)["status"] == "syncing"
    assert acme.patch(path, paused=True)["next_sync_at"] is None
    assert not take_turn(0) and acme.get(path)["pages"] == 3


def test_its_audience_and_its_deletion_reach_its_documents(acme, website, source):
    path, (first, *_others) = f"sources/{source['id']}", documents(acme, website).values()
    assert acme.request("POST", "sources", {"url": website.url}).status_code == 409
    acme.patch(f"documents/{first['id']}", classification="confidential")
    acme.patch(path, classification="internal")
    classifications = [each["classification"] for each in documents(acme, website).values()]
    assert classifications == ["confidential", "internal", "internal"]
    narrow = acme.with_key("admin", classifications=["public", "internal"])
    assert narrow.request("DELETE", path).status_code == 403
    acme.ok("DELETE", path)
    assert not documents(acme, website) and not stored_files(acme)


def test_a_correction_outlives_a_change_elsewhere_on_its_page(acme, website, source):
    id = documents(acme, website)["/trocas"]["id"]
    acme.patch(f"documents/{id}", text=acme.get(f"documents/{id}")["text"].replace("30", "45"))
    website.pages["/trocas"] = page(RETURNS[0], f"{RETURNS[1]}<p>Guarde a nota fiscal.", "/")
    sync(acme, source)
    text = acme.get(f"documents/{id}")["text"]
    assert "45 dias" in text and "nota fiscal" in text


def test_the_website_is_right_where_it_rewrote_a_corrected_paragraph():
    assert merge(["a", "b", "c"], ["A", "B", "c", "d"], ["a", "new", "c"])[1] == "new"
    assert merge(["a", "b", "c"], ["a", "c", "d"], ["z", "a", "b", "c"]) == ["z", "a", "c", "d"]


def test_the_checklist_starts_an_import_whose_page_shows_progress(acme, website, random_vectors):
    acme.configure(language="en")
    admin, form = acme.browser(), "/admin/retrieval/source/add/"
    assert f'action="{form}"' in admin.get("/admin/").text
    assert "Give an http or https address" in admin.post(form, {"url": "not one"}).text
    del website.pages["/entrega"]
    shown = admin.post(form, {"url": website.url}).url
    assert "Opening the website" in admin.get(shown).text
    assert "already been added" in admin.post(form, {"url": website.url}).text

    id = finish(acme, acme.get("sources")["results"][0]["id"])["id"]
    text = admin.get(shown).text
    assert "2 pages imported" in text and "The page does not exist." in text
    acme.learn("Avulso", "Escrito à mão.")
    listed = admin.get(f"/admin/retrieval/document/?website={id}").text
    assert RETURNS[0] in listed and "Avulso" not in listed
    admin.post(f"/admin/retrieval/source/{id}/sync/")
    assert acme.get(f"sources/{id}")["status"] == "syncing"
    values = {"url": website.url, "classification": "public", "every_hours": 6, "max_pages": 9}
    admin.post(shown, values | {"is_paused": "on"})
    assert acme.get(f"sources/{id}").items() >= {"every_hours": 6, "paused": True}.items()
    admin.post(f"/admin/retrieval/source/{id}/delete/", {"post": "yes"})
    assert [each["title"] for each in acme.get("documents")["results"]] == ["Avulso"]


def test_a_sync_button_is_only_for_those_who_may_change_the_website(acme, rival):
    id = acme.post("sources", url="https://loja.invalid")["id"]
    acme.patch(f"sources/{id}", paused=True)
    button = f"/admin/retrieval/source/{id}/sync/"
    assert rival.browser().post(button).status_code == 404
    shown = acme.browser("admin", sites=["default"]).post(button, follow=True)
    assert shown.status_code == 200 and acme.get(f"sources/{id}")["status"] == "ready"


def days_pass(days):
    as_owner("UPDATE retrieval_source SET missing_since = missing_since - %s", [timedelta(days)])
    as_owner(
        "UPDATE retrieval_sourcepage SET validators = validators || jsonb_build_object("
        "'doubted_since', (validators->>'doubted_since')::timestamptz - %s) "
        "WHERE validators ? 'doubted_since'",
        [timedelta(days)],
    )


@pytest.mark.parametrize(("front", "status"), [("/", 302), ("/", 301), ("/pt/inicio", 302)])
def test_a_redirect_to_a_notice_changes_nothing_however_long_it_lasts(
    acme, website, random_vectors, front, status
):
    home = page("Loja Azul", "Vendemos canecas.", "/trocas", "/entrega")
    website.pages |= {"/": redirect("/pt", 302), "/pt": redirect(front)} | {front: home}
    source = add(acme, website.url)
    before = documents(acme, website)
    notice = page("Loja Azul", "Retornamos na segunda.", *(["/trocas"] if status == 302 else []))
    website.instead = lambda request: notice if request.path == "/x" else redirect("/x", status)
    for _day in range(2):
        assert sync(acme, source)["status"] == "failed"
        days_pass(5)
    website.instead = None
    assert sync(acme, source)["status"] == "ready" and documents(acme, website) == before


def test_a_wall_or_a_notice_on_one_page_leaves_its_document(acme, website, source):
    before = documents(acme, website)
    form = f'<input type="password">{"Seus dados pessoais serão bem guardados. " * 20}'
    troubles = [
        (page("Minha conta", form), "login"),
        (page("Clube Azul", form), "like_notice"),
        (redirect("https://contas.invalid/painel?next=/trocas"), "login"),
        (redirect("https://contas.invalid/minha-conta/"), "redirected"),
        (page("Loja Azul", "Estamos atualizando tudo. " * 9, head=NOINDEX), "like_notice"),
        (page("Loja Azul", "Estamos atualizando."), "like_notice"),
    ]
    for trouble, code in troubles:
        website.pages["/trocas"] = trouble
        sync(acme, source)
        assert skipped(acme, website, source) == {"/trocas": code}
        assert documents(acme, website) == before

    days_pass(3)
    website.pages["/entrega"] = page(*DELIVERY, "/", head=NOINDEX)
    sync(acme, source)
    titles = {path: each["title"] for path, each in documents(acme, website).items()}
    assert titles == {"/": "Loja Azul", "/trocas": "Loja Azul"}


def test_pages_that_go_on_sharing_an_unknown_text_are_gone(acme, website, source):
    sound = dict(website.pages)
    gone = sound | dict.fromkeys(["/trocas", "/entrega"], page("Ih!", "Nada por aqui.", "/"))
    for pages, left in [(gone, 3), (sound, 3), (gone, 3), (gone, 1)]:
        website.pages = pages
        assert sync(acme, source)["pages"] == left
        days_pass(3)
