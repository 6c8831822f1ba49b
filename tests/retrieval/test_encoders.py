import numpy as np
import pytest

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
