"""Writing and editing a document's text, its earlier versions, and its file."""

import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from retrieval.articles import versions
from tests.cast import run_background
from tests.dump import tables_holding

ADMIN = "/admin/retrieval/document"
OLD, NEW = "# Frete\n\nO frete custa **R$ 15**.", "# Frete\n\nO frete custa **R$ 19**."


@pytest.fixture
def admin(acme):
    acme.configure(language="en")
    return acme.browser()


def earlier(api, id):
    return [each["text"] for each in api.get(f"documents/{id}/versions")["results"]]


def form_in(page):
    return {name: page.context["form"][name].value() for name in ("title", "text", "shown")}


def test_a_new_price_is_answered_and_the_old_text_can_come_back(acme, admin):
    id = acme.learn("Frete", OLD)
    acme.patch(f"documents/{id}", text="Rascunho que nunca foi lido")
    acme.patch(f"documents/{id}", text=NEW)
    run_background()
    acme.patch(f"documents/{id}", text=NEW, title="Frete e envio")
    run_background()
    assert "R$ 19" in acme.messages(acme.ask("quanto custa o frete?"), "ai")[0]["text"]
    assert earlier(acme, id) == ["Rascunho que nunca foi lido", OLD]

    first = acme.get(f"documents/{id}/versions")["results"][-1]["id"]
    page = admin.get(f"{ADMIN}/{id}/edit/", {"version": first})
    assert admin.post(f"{ADMIN}/{id}/edit/", form_in(page)).status_code == 302
    run_background()
    assert "R$ 15" in acme.get(f"documents/{id}")["text"] and earlier(acme, id)[0] == NEW

    admin.post(f"{ADMIN}/{id}/delete-versions/")
    assert earlier(acme, id) == [] and tables_holding("nunca foi lido") == set()


def test_only_the_latest_versions_are_kept(acme, monkeypatch):
    monkeypatch.setattr(versions, "VERSIONS_KEPT", 2)
    id = acme.post("documents", title="A", text="0")["id"]
    for text in "123":
        acme.patch(f"documents/{id}", text=text)
    assert earlier(acme, id) == ["2", "1"]


def test_an_edit_leaves_the_uploaded_file_as_it_was(acme, admin):
    sheet = b"produto,valor\nCafeteira,R$ 200\nChaleira,R$ 90\n"
    id = acme.upload(SimpleUploadedFile("preços.csv", sheet)).json()["id"]
    run_background()
    before = acme.get(f"documents/{id}")
    acme.patch(f"documents/{id}", text=before["text"].replace("200", "180"))
    run_background()
    after = acme.get(f"documents/{id}")
    assert "R$ 180" in after["text"] and after["passages"] == before["passages"] == 2
    assert earlier(acme, id) == [before["text"]]
    for download in acme.request("GET", f"documents/{id}/file"), admin.get(f"{ADMIN}/{id}/file/"):
        assert download.getvalue() == sheet
        assert download["Content-Disposition"].startswith("attachment")


def test_a_version_keeps_the_readers_that_it_had(acme):
    id = acme.learn("Frete", "O custo real é segredo.", classification="internal")
    acme.patch(f"documents/{id}", text=NEW, classification="public")
    run_background()
    assert earlier(acme.with_key("admin"), id) == [] and len(earlier(acme, id)) == 1
    version = {"version": acme.get(f"documents/{id}/versions")["results"][0]["id"]}
    assert "segredo" not in acme.browser("admin").get(f"{ADMIN}/{id}/edit/", version).text
    assert acme.browser().get(f"{ADMIN}/{id}/edit/", version).context["reaches_more_readers"]


def test_of_two_tabs_the_second_is_told_and_loses_nothing(acme, admin):
    id = acme.learn("Frete", OLD)
    url = f"{ADMIN}/{id}/edit/"
    opened = form_in(admin.get(url))
    admin.post(url, opened | {"text": "Da primeira aba"})
    refused = admin.post(url, opened | {"text": "Da segunda aba"})
    assert "Someone changed this article" in refused.text and "Da segunda aba" in refused.text
    assert admin.post(url, form_in(refused)).status_code == 302
    assert earlier(acme, id) == ["Da primeira aba", OLD]


def test_a_new_article_needs_words_and_stays_within_its_writers_rights(acme, admin):
    article = {"title": "Frete", "text": OLD, "classification": "public"}
    assert admin.post(f"{ADMIN}/write/", article | {"text": " \n"}).context["form"].errors
    limited = acme.browser("admin", sites=["default"])
    refused = limited.post(f"{ADMIN}/write/", article | {"classification": "internal"})
    assert set(refused.context["form"].errors) == {"classification", "site"}
    assert admin.post(f"{ADMIN}/write/", article | {"in_help_center": "on"}).status_code == 302
    (document,) = acme.get("documents")["results"]
    assert document["in_help_center"]
    assert limited.get(f"{ADMIN}/{document['id']}/edit/").status_code == 403


def test_the_preview_runs_nothing_and_hides_what_the_text_hides(admin):
    text = (
        "# T\n\n## Prazo\n\n**5 dias** ~~7 dias~~ <!-- margem -->\n\n"
        "[//]: # (margem)\n\nx <script>alert(1)</script>"
        "<img src=x onerror=alert(1)> [a](javascript:alert(1)) <a href='javascript:1'>b</a>"
    )
    html = admin.post(f"{ADMIN}/write/preview/", {"title": "T", "text": text}).text
    assert html.startswith("<h2>Prazo</h2>") and "<strong>5 dias</strong>" in html
    assert not re.search(r"7 dias|margem|<script|onerror|href=", html)
