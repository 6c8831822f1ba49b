"""A new file and a new audience in one request."""

import pytest

from tests.cast import run_background
from tests.forms import Form
from tests.retrieval.helpers import file, stored_files, texts

pytestmark = pytest.mark.usefixtures("random_vectors")
OLD, NEW = "A margem da loja é de 40%.", "A loja abre às nove."
BROKEN = ("broken.pdf", b"%PDF-1.4 nothing")
# How the document starts, and the change that would let the outsider read it.
WIDENINGS = [
    ({"classification": "internal"}, {"classification": "public"}),
    ({"published": False}, {"published": True}),
    ({"site": "north"}, {"site": ""}),
    ({"site": "north"}, {"site": "default"}),
]


@pytest.fixture
def outsider(acme):
    acme.post("sites", slug="north")
    return acme.with_key("client", sites=["default"])


def state(acme, id):
    document = acme.get(f"documents/{id}")
    return {name: document[name] for name in ("text", "classification", "site", "published")}


@pytest.mark.parametrize(("narrow", "wide"), WIDENINGS)
def test_a_failed_replacement_loses_nothing_and_shows_nothing(acme, outsider, narrow, wide):
    id = acme.learn("Loja", OLD, external_id="x", **narrow)
    before = state(acme, id), stored_files(acme)
    assert acme.upload(file(*BROKEN), external_id="x", **wide).status_code == 202
    assert texts(outsider) == []
    run_background()
    assert acme.get(f"documents/{id}")["status"] == "failed"
    assert (state(acme, id), stored_files(acme)) == before and texts(outsider) == []
    acme.upload(file("new.txt", NEW), external_id="x")
    run_background()
    assert texts(outsider) == []


@pytest.mark.parametrize(("narrow", "wide"), WIDENINGS)
def test_the_new_readers_get_only_the_new_text(acme, outsider, narrow, wide):
    id = acme.learn("Loja", OLD, external_id="x", **narrow)
    acme.upload(file("new.txt", NEW), external_id="x", **wide)
    acme.patch(f"documents/{id}", title="Horário")
    assert texts(outsider) == []
    run_background()
    assert texts(outsider) == [NEW]


@pytest.mark.parametrize("narrow", [narrow for narrow, _wide in WIDENINGS[:3]])
def test_narrowing_holds_at_once_and_through_a_failure(acme, outsider, narrow):
    id = acme.learn("Loja", OLD, external_id="x")
    assert texts(outsider) == [OLD]
    acme.upload(file(*BROKEN), external_id="x", **narrow)
    assert texts(outsider) == []
    run_background()
    assert texts(outsider) == [] and state(acme, id).items() >= {"text": OLD, **narrow}.items()


def test_widening_just_after_an_upload_waits_for_it_and_can_be_taken_back(acme, outsider):
    id = acme.learn("Loja", OLD, external_id="x", classification="internal")
    acme.upload(file("new.txt", NEW), external_id="x")
    acme.patch(f"documents/{id}", classification="public")
    assert texts(outsider) == []
    acme.patch(f"documents/{id}", classification="internal")
    run_background()
    assert texts(outsider) == [] and state(acme, id)["text"] == NEW


def test_publishing_a_broken_file_in_the_admin_keeps_the_old_one(acme, outsider):
    acme.configure(language="en")
    id = acme.learn("Loja", OLD, classification="internal", published=False)
    browser, page = acme.browser(), f"/admin/retrieval/document/{id}/change/"
    before, public = (state(acme, id), stored_files(acme)), {"classification": "public"}
    Form(browser, page).send(replacement=file(*BROKEN), is_withheld=[], **public)
    run_background()
    assert (state(acme, id), stored_files(acme)) == before

    Form(browser, page).send(replacement=file("new.txt", NEW), is_withheld=[], **public)
    assert "once the new file is ready" in browser.get(page).text
    Form(browser, page).send()
    run_background()
    assert texts(outsider) == [NEW]


def test_readers_meant_for_one_text_are_not_given_another(acme, outsider):
    acme.upload(file("a.txt", OLD), external_id="x", classification="internal")
    run_background()
    acme.upload(file("b.txt", NEW), external_id="x", classification="public")
    acme.upload(file("a.txt", OLD), external_id="x")
    run_background()
    assert texts(outsider) == []


def test_the_admin_takes_back_readers_who_wait_for_a_file(acme, outsider):
    id = acme.learn("Loja", OLD, classification="internal")
    browser, page = acme.browser(), f"/admin/retrieval/document/{id}/change/"
    Form(browser, page).send(replacement=file("b.txt", NEW), classification="public")
    Form(browser, page).send(classification="internal")
    run_background()
    assert acme.get(f"documents/{id}")["text"] == NEW
    assert texts(outsider) == []


def test_a_corrected_file_of_the_same_name_and_size_is_no_double_click(acme):
    id = acme.learn("Loja", OLD)
    form = Form(acme.browser(), f"/admin/retrieval/document/{id}/change/")
    for text in ("Frete R$ 10.", "Frete R$ 25."):
        form.send(replacement=file("frete.txt", text))
        run_background()
    assert acme.get(f"documents/{id}")["text"] == "Frete R$ 25."
