import re

import numpy as np
import pytest

from retrieval.encoders import hub
from retrieval.encoders.conversion import ModelUnavailable, install, is_installed
from retrieval.encoders.local import local_embedder, local_reranker

PASSAGES = ["O prazo de entrega é de 5 dias.", "Gatos dormem muito."]


def test_an_english_question_finds_a_portuguese_passage(settings):
    install(settings.EMBEDDING_MODEL)
    install(settings.RERANKER_MODEL)
    vectors = local_embedder().embed_passages(PASSAGES)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert (vectors @ local_embedder().embed_query("how long is delivery?")).argmax() == 0
    assert local_reranker().logits("how long is delivery?", PASSAGES).argmax() == 0


def test_an_unsupported_model_is_refused_and_not_installed(settings, tmp_path):
    settings.MODELS_DIR = tmp_path / "models"
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text('{"model_type": "gpt2"}')
    with pytest.raises(ModelUnavailable, match="gpt2"):
        install(str(tmp_path))
    assert not is_installed(str(tmp_path))
    with pytest.raises(ModelUnavailable, match="not installed"):
        local_embedder(str(tmp_path))


def test_the_default_models_are_asked_for_at_a_fixed_revision(settings, tmp_path, monkeypatch):
    asked = []

    def list_files(name, revision):
        asked.append(revision)
        return ["config.json", "tokenizer.json", "sentencepiece.bpe.model", "model.safetensors"]

    monkeypatch.setattr(hub, "list_repo_files", list_files)
    monkeypatch.setattr(hub, "hf_hub_download", lambda *_, revision, **__: asked.append(revision))
    for name in (settings.EMBEDDING_MODEL, settings.RERANKER_MODEL):
        install(name)
        assert asked == []  # it is installed already
        monkeypatch.setattr(hub.checkpoint, "read_config", lambda name, folder: None)
        hub.download(name, tmp_path)
        (revision,) = set(asked)
        assert len(asked) > 3 and re.fullmatch("[0-9a-f]{40}", revision)
        asked.clear()
