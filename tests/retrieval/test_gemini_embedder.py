"""Gemini embeddings through the real SDK, and moving an organization to them and back."""

from datetime import timedelta

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from retrieval.encoders import patient
from retrieval.encoders.choice import embedder_named
from retrieval.models import Embedding, Revision
from retrieval.providers import ModelUnavailable
from tests.cast import run_background
from tests.standins.script import DROP, NOT_JSON, HttpError
from tests.standins.shop import DELIVERY, QUESTION, RETURNS

pytest_plugins = ["tests.standins.fixtures"]

MODEL = "gemini:gemini-embedding-2"


def models_stored(shop):
    with shop.scope():
        return set(Embedding.objects.values_list("model", flat=True))


def best(shop, question=QUESTION):
    return shop.query(question, answer=False, min_score=0)["results"][0]["document_id"]


def test_each_text_gets_its_own_unit_vector_in_batches_of_a_hundred(gemini):
    embedder = embedder_named(MODEL)
    vectors = embedder.embed_passages([f"word{number}" for number in range(205)])
    assert [len(request.body["requests"]) for request in gemini.requests] == [100, 100, 5]
    assert vectors.shape == (205, 768) and np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.allclose(embedder.embed_query("word203"), vectors[203])
    assert embedder.embed_passages([]).shape == (0, 768)


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        (MODEL, [(None, "title: none | text: a"), (None, "task: search result | query: b")]),
        ("gemini:gemini-embedding-001", [("RETRIEVAL_DOCUMENT", "a"), ("RETRIEVAL_QUERY", "b")]),
    ],
)
def test_each_model_is_told_the_task_in_its_own_way(gemini, name, sent):
    embedder_named(name).embed_passages(["a"])
    embedder_named(name).embed_query("b")
    assert gemini.embedded == sent


@pytest.mark.parametrize(
    "fault",
    [
        HttpError(429),
        DROP,
        NOT_JSON,
        {"embeddings": []},
        {"embeddings": [{"values": [1] * 768}]},
        {"embeddings": [{"values": [1] * 3072}] * 2},
        {"embeddings": [{"values": [0] * 768}] * 2},
    ],
)
def test_a_fault_takes_one_request_and_shows_no_key(gemini, fault):
    gemini.embedding_script += [fault]
    with pytest.raises(ModelUnavailable, match=MODEL) as raised:
        embedder_named(MODEL).embed_passages(["a", "b"])
    assert len(gemini.requests) == 1 and gemini.key not in str(raised.value)


def test_reindex_there_and_back(stocked, gemini, settings):
    call_command("reindex", "acme", model=MODEL)
    assert models_stored(stocked) == {MODEL} and best(stocked) == stocked.returns
    assert gemini.embedded[-1][1].startswith("task: search result")
    warranty = stocked.learn("Warranty", "The warranty lasts two years.")
    assert models_stored(stocked) == {MODEL} and best(stocked, "warranty") == warranty

    gemini.embedding_script += [HttpError(503)]
    failed = stocked.request("POST", "rag/query", {"question": QUESTION})
    assert failed.status_code == 503 and gemini.key not in failed.text

    gemini.requests.clear()
    call_command("reindex", "acme")
    assert models_stored(stocked) == {settings.EMBEDDING_MODEL}
    assert best(stocked, "warranty") == warranty and not gemini.requests


def test_an_interrupted_reindex_leaves_search_alone_and_resumes(stocked, gemini):
    gemini.embedding_script += [None, None, HttpError(429)]
    with pytest.raises(CommandError, match="HTTP 429"):
        call_command("reindex", "acme", model=MODEL)
    gemini.embedded.clear()
    assert best(stocked) == stocked.returns and not gemini.embedded

    call_command("reindex", "acme", model=MODEL)
    passages = [text for _task, text in gemini.embedded if text.startswith("title:")]
    assert len(passages) == 1 and models_stored(stocked) == {MODEL}


def test_documents_wait_as_long_as_a_rate_limit_asks_and_outlast_it(desk, gemini):
    call_command("reindex", "acme", model=MODEL)
    gemini.requests.clear()
    gemini.embedding_script += [HttpError(429, retry_after=600)] * 5
    ids = [desk.post("documents", title=a, text=b)["id"] for a, b in (RETURNS, DELIVERY)]
    for made in range(1, 6):
        earliest = timezone.now() + timedelta(seconds=600)
        run_background()
        assert len(gemini.requests) == made
        with desk.scope():
            assert Revision.objects.filter(work_due_at__gte=earliest).count() == 2
            Revision.objects.update(work_due_at=timezone.now())
    run_background()
    assert [desk.get(f"documents/{id}")["status"] for id in ids] == ["ready", "ready"]


def test_reindex_waits_out_a_minutes_quota_and_not_a_days(stocked, gemini, monkeypatch):
    waits = []
    monkeypatch.setattr(patient, "sleep", waits.append)
    gemini.embedding_script += [HttpError(429, retry_after=40_000)]
    with pytest.raises(CommandError, match="HTTP 429"):
        call_command("reindex", "acme", model=MODEL)
    gemini.embedding_script += [None, HttpError(429, retry_after=37.5)]
    call_command("reindex", "acme", model=MODEL)
    assert waits == [37.5] and models_stored(stocked) == {MODEL}
