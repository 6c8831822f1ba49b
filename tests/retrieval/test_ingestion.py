import pytest
from django.db import OperationalError, connection

from retrieval.ingestion import indexing, steps, work
from retrieval.ingestion.work import work_on_next_revision
from retrieval.providers import ModelUnavailable
from tests.cast import at_once, run_background
from tests.retrieval.helpers import as_owner, count, file, found, sections, stored_files, texts

pytestmark = pytest.mark.usefixtures("random_vectors")
OLD, NEW = sections(20, "Loja"), sections(20, "Filial")
# One to read the file, two to index its twenty passages, and one to publish them.
STEPS = 4


def put(tenant, text, **fields):
    return tenant.post("documents", title="Horários", text=text, external_id="h", **fields)["id"]


def status(tenant, id):
    return tenant.get(f"documents/{id}")["status"]


def headings(api):
    return {text.split()[0] for text in texts(api)}


def rows_left():
    return sum(count(f"retrieval_{name}") for name in ("revision", "chunk", "embedding", "posting"))


def once_during(monkeypatch, owner, name, event):
    real = getattr(owner, name)

    def interrupted(*arguments):
        monkeypatch.setattr(owner, name, real)
        result = real(*arguments)
        event()
        return result

    monkeypatch.setattr(owner, name, interrupted)


def test_a_replacement_is_never_seen_half_done(acme):
    id = put(acme, OLD)
    run_background()
    assert put(acme, NEW) == id
    seen = []
    while work_on_next_revision():
        seen.append(headings(acme))
    assert seen == [{"Loja"}] * (STEPS - 1) + [{"Filial"}] * 2
    assert (count("retrieval_chunk"), len(stored_files(acme))) == (20, 1)


def test_a_replacement_embeds_only_the_passages_that_changed(acme, random_vectors):
    id = put(acme, OLD)
    run_background()
    random_vectors.clear()
    put(acme, OLD)
    assert status(acme, id) == "ready"
    put(acme, OLD.replace("unidade 7 abre", "unidade 7 fecha"))
    run_background()
    assert random_vectors == ["Horários\nLoja 7\nA unidade 7 fecha às 9 horas."]
    assert len(texts(acme)) == 20


def test_a_failed_replacement_keeps_the_old_text(acme):
    id = put(acme, OLD)
    run_background()
    acme.upload(file("blank.txt", " \n"), external_id="h")
    run_background()
    assert (status(acme, id), headings(acme)) == ("failed", {"Loja"})
    put(acme, OLD)
    run_background()
    assert status(acme, id) == "ready"


def test_the_last_of_two_replacements_wins(acme):
    id = put(acme, OLD)
    work_on_next_revision()
    put(acme, NEW)
    run_background()
    assert (status(acme, id), headings(acme)) == ("ready", {"Filial"})


def test_simultaneous_uploads_of_one_external_id_make_one_document(acme):
    assert len(set(at_once(lambda: put(acme, OLD), lambda: put(acme, NEW)))) == 1
    run_background()
    assert (count("retrieval_chunk"), len(stored_files(acme))) == (20, 1)


def test_a_replacement_for_a_wider_audience_does_not_expose_the_old_text(acme):
    put(acme, OLD, classification="restricted")
    run_background()
    put(acme, NEW, classification="public")
    public = acme.with_key("client")
    assert headings(public) == set()
    run_background()
    assert headings(public) == {"Filial"}


def test_the_same_text_for_another_audience_is_only_reclassified(acme):
    id = put(acme, OLD)
    run_background()
    put(acme, OLD, classification="internal")
    assert (status(acme, id), found(acme), found(acme.with_key("client"))) == ("ready", {id}, set())


def test_renaming_reaches_the_passages(acme, random_vectors):
    id = acme.learn("Antigo", "Abrimos às nove.")
    assert acme.patch(f"documents/{id}", title="Novo")["title"] == "Novo"
    run_background()
    assert (status(acme, id), random_vectors[-1]) == ("ready", "Novo\nAbrimos às nove.")


def test_a_small_document_does_not_wait_behind_a_large_one(acme, rival):
    large = put(acme, sections(200))
    work_on_next_revision()
    ours, theirs = acme.post("documents", title="Aviso", text="Fechado.")["id"], put(rival, "Oi.")
    for _ in range(6):
        work_on_next_revision()
    assert (status(acme, ours), status(rival, theirs)) == ("ready", "ready")
    assert status(acme, large) == "processing"


@pytest.mark.parametrize("done", range(STEPS + 1))
def test_deleting_between_steps_leaves_nothing(acme, done):
    id = put(acme, OLD)
    for _ in range(done):
        assert work_on_next_revision()
    assert len(stored_files(acme)) == 1
    acme.ok("DELETE", f"documents/{id}")
    assert (found(acme), stored_files(acme)) == (set(), [])
    run_background()
    assert rows_left() == 0


MOMENTS = [(steps, "extract_in_steps"), (indexing, "add_vectors"), (indexing, "fill_vectors")]


@pytest.mark.parametrize(("owner", "name"), MOMENTS)
def test_deleting_within_a_step_leaves_nothing(acme, monkeypatch, owner, name):
    id = put(acme, OLD)
    once_during(
        monkeypatch, owner, name, lambda: at_once(lambda: acme.ok("DELETE", f"documents/{id}"))
    )
    run_background()
    assert (count("retrieval_document"), rows_left(), stored_files(acme)) == (0, 0, [])


@pytest.mark.parametrize(("owner", "name"), MOMENTS)
def test_reclassifying_within_a_step_holds(acme, monkeypatch, owner, name):
    id = put(acme, OLD)

    def restrict():
        return acme.patch(f"documents/{id}", classification="restricted")

    once_during(monkeypatch, owner, name, lambda: at_once(restrict))
    run_background()
    assert (found(acme), found(acme.with_key("client"))) == ({id}, set())


def test_a_step_whose_connection_dies_is_done_again(acme, monkeypatch):
    def die():
        as_owner("SELECT pg_terminate_backend(%s, 5000)", [connection.connection.info.backend_pid])

    id = put(acme, OLD)
    once_during(monkeypatch, indexing, "add_postings", die)
    with pytest.raises(OperationalError):
        run_background()
    connection.close()
    assert (status(acme, id), count("retrieval_embedding")) == ("processing", 0)
    run_background()
    assert (status(acme, id), len(texts(acme))) == ("ready", 20)


def test_a_step_that_keeps_failing_fails_the_document(acme, monkeypatch):
    def unavailable(*arguments):
        raise ModelUnavailable("The model is gone.")

    monkeypatch.setattr(indexing, "add_vectors", unavailable)
    monkeypatch.setattr(work, "RETRY_DELAY", work.RETRY_DELAY * 0)
    document = acme.get(f"documents/{acme.learn('Horários', OLD)}")
    assert document["status"] == "failed"
    assert "The model is gone." in document["error"]
    assert rows_left() == 0
