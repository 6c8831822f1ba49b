from django.core.files.uploadedfile import SimpleUploadedFile

from tests.cast import run_background
from tests.standins.shop import QUESTION, RETURNS

pytest_plugins = ["tests.standins.fixtures"]


def found(api):
    return [result["document_id"] for result in api.query(QUESTION, answer=False)["results"]]


def test_an_unpublished_document_stays_so_through_a_replacement(acme):
    def upload(text):
        file = SimpleUploadedFile("trocas.txt", text.encode())
        return acme.upload(file, external_id="returns").json()

    id = upload(RETURNS[1])["id"]
    run_background()
    assert found(acme) == [id]
    assert not acme.patch(f"documents/{id}", published=False)["published"]
    assert found(acme) == []
    assert not upload(f"{RETURNS[1]} Guarde a nota.")["published"]
    run_background()
    assert found(acme) == []
    acme.patch(f"documents/{id}", published=True)
    assert found(acme) == [id]


def test_unpublishing_holds_at_once_with_file_search_and_removes_googles_copy(desk, gemini):
    desk.configure(rag_backend="google_file_search")
    id = desk.learn(*RETURNS)
    assert found(desk) == [id]
    desk.patch(f"documents/{id}", published=False)
    assert gemini.files.documents and found(desk) == []
    run_background()
    assert not gemini.files.documents and desk.get(f"documents/{id}")["status"] == "ready"
    desk.patch(f"documents/{id}", published=True)
    run_background()
    assert gemini.files.documents and found(desk) == [id]
