from types import SimpleNamespace

import numpy as np
import pytest

from agents.local import vectors


@pytest.fixture
def embedded(monkeypatch, tmp_path):
    """The lists of texts that reached the embedder."""
    calls = []

    def embed(texts):
        calls.append(texts)
        return np.array([[len(text)] for text in texts], dtype=np.float32)

    monkeypatch.setattr(vectors, "embed", embed)
    monkeypatch.setattr(
        vectors, "settings", SimpleNamespace(MODELS_DIR=tmp_path, EMBEDDING_MODEL="first")
    )
    return calls


def test_examples_are_embedded_again_only_when_they_or_the_model_change(embedded):
    assert vectors.embed_once(["oi"]) == vectors.embed_once(["oi"])
    vectors.embed_once(["hello"])
    vectors.settings.EMBEDDING_MODEL = "second"
    vectors.embed_once(["oi"])
    assert embedded == [["oi"], ["hello"], ["oi"]]


def test_a_damaged_cache_is_replaced(embedded, tmp_path):
    vectors.embed_once(["oi"])
    (cached,) = tmp_path.iterdir()
    cached.write_bytes(b"damaged")
    assert vectors.embed_once(["oi"]).tolist() == np.load(cached).tolist() == [[2]]


def test_a_folder_that_cannot_be_written_is_no_obstacle(embedded, tmp_path):
    vectors.settings.MODELS_DIR = tmp_path / "missing"
    assert vectors.embed_once(["oi"]).tolist() == [[2]]
