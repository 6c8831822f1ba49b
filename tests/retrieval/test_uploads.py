import io

import pytest
from django.core.management import CommandError, call_command

from retrieval.extraction import limits
from tests.api import RETURNS
from tests.cast import run_background
from tests.retrieval.extraction import samples
from tests.retrieval.helpers import count, file, found, retrieve, stored_files, texts

pytestmark = pytest.mark.usefixtures("random_vectors")


def processed(tenant, name, content, **fields):
    response = tenant.upload(file(name, content), **fields)
    assert (response.status_code, response.json()["status"]) == (202, "processing")
    run_background()
    return tenant.get(f"documents/{response.json()['id']}")


def run_import(*arguments):
    out = io.StringIO()
    call_command("import_knowledge", "acme", *map(str, arguments), stdout=out, stderr=out)
    return out.getvalue()


def test_a_text_is_searched_once_it_is_ready(acme):
    title, text = RETURNS
    posted = acme.post("documents", title=title, text=text)
    assert (posted["status"], posted["error"]) == ("processing", None)
    assert found(acme) == set()
    run_background()
    document = acme.get(f"documents/{posted['id']}")
    assert (document["status"], document["text"]) == ("ready", text)
    assert (document["classification"], document["site"]) == ("public", None)
    assert found(acme) == {posted["id"]}
    assert len(acme.get("documents?status=ready")["results"]) == 1
    assert acme.get("documents?status=failed")["results"] == []


def test_a_pdf_cites_its_page_and_warns_of_a_scanned_one(acme):
    pdf = samples.text_pdf("Shipping is free.", None, "The warranty lasts two years.")
    document = processed(acme, "terms.pdf", pdf, classification="internal", site="default")
    assert (document["status"], document["classification"]) == ("ready", "internal")
    assert len(document["warnings"]) == 1
    assert retrieve(acme, "warranty")["sources"][0]["page"] == 3


def test_a_heading_leads_its_passage_and_is_cited(acme):
    processed(acme, "manual.docx", samples.docx("# Garantia", "Dura dois anos."))
    (hit,) = retrieve(acme, "garantia")["results"]
    assert (hit["section"], hit["text"]) == ("Garantia", "Garantia\nDura dois anos.")


def test_what_can_be_refused_at_once_is_not_stored(acme, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    for name, content, status, code in [
        ("clip.mp4", "x", 400, "unsupported"),
        ("empty.txt", "", 400, "empty"),
        ("large.txt", "x" * 101, 413, "too_large"),
    ]:
        response = acme.upload(file(name, content))
        error = response.json()["error"]
        assert (response.status_code, error["code"], error["field"]) == (status, code, "file")
    for body, status, field in [
        ({"title": "A"}, 400, "text"),
        ({"text": "A"}, 400, "title"),
        ({"title": "A", "text": " \n"}, 400, "text"),
        ({"title": "A", "text": "A" * 101}, 413, "text"),
        ({"title": "A", "text": "A", "classification": "secret"}, 400, "classification"),
        ({"title": "A", "text": "A", "site": "nowhere"}, 404, "site"),
    ]:
        response = acme.request("POST", "documents", body)
        assert (response.status_code, response.json()["error"]["field"]) == (status, field)
    assert (count("retrieval_document"), stored_files(acme)) == (0, [])


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", samples.scanned_pdf(), "OCR"),
        ("locked.pdf", samples.locked_pdf(), "password"),
        ("broken.docx", b"PK\x03\x04 and no more", "damaged"),
        ("blank.txt", " \n\n ", "no text"),
    ],
    ids=["scanned", "locked", "corrupt", "blank"],
)
def test_an_unreadable_file_fails_with_its_cause(acme, name, content, cause):
    acme.configure(language="en")
    document = processed(acme, name, content)
    assert (document["status"], document["passages"]) == ("failed", 0)
    assert cause in document["error"]
    assert (found(acme), stored_files(acme)) == (set(), [])


def test_only_an_admin_key_changes_knowledge_and_only_its_own(acme, rival):
    id = acme.learn(*RETURNS, classification="internal", external_id="returns")
    replacement = {"title": "A", "text": "A", "external_id": "returns"}
    assert acme.with_key("operator").request("POST", "documents", replacement).status_code == 403
    public_only = acme.with_key("admin")
    assert public_only.request("POST", "documents", replacement).status_code == 404
    for outsider in (rival, public_only):
        assert outsider.get("documents")["results"] == []
        for method in ("GET", "PATCH", "DELETE"):
            assert outsider.request(method, f"documents/{id}", {"title": "B"}).status_code == 404
    assert rival.post("documents", **replacement)["id"] != id
    assert acme.get(f"documents/{id}")["text"] == RETURNS[1]


def test_importing_again_replaces_only_what_changed(acme, tmp_path, random_vectors):
    (tmp_path / "sub").mkdir()
    for name in ("a.txt", "sub/b.md", ".hidden.txt", "clip.mp4"):
        (tmp_path / name).write_text(f"Conteúdo de {name[-4:]}")
    report = run_import(tmp_path, "--classification", "internal")
    assert "2 of 2 files imported" in report
    assert "clip.mp4: unsupported" in report

    (tmp_path / "a.txt").write_text("Texto novo.")
    random_vectors.clear()
    run_import(tmp_path, tmp_path / "a.txt")
    assert len(random_vectors) == 1
    documents = acme.get("documents")["results"]
    assert [(d["status"], d["classification"]) for d in documents] == [("ready", "internal")] * 2
    assert sorted(texts(acme)) == ["Conteúdo de b.md", "Texto novo."]


def test_import_goes_on_past_a_bad_file_and_then_fails(acme, tmp_path):
    (tmp_path / "a.txt").write_text("")
    (tmp_path / "b.txt").write_text(" \n")
    (tmp_path / "c.txt").write_text("Abrimos às nove.")
    with pytest.raises(CommandError, match="2 could not be read"):
        run_import(tmp_path)
    assert texts(acme) == ["Abrimos às nove."]
    with pytest.raises(CommandError, match="does not exist"):
        run_import(tmp_path / "missing")
