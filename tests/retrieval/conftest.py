import zlib

import numpy as np
import pytest

from retrieval.encoders.local import LocalEmbedder


@pytest.fixture
def random_vectors(monkeypatch):
    """For tests in which meaning plays no part. Returns the texts that have been embedded."""
    embedded = []

    def embed(self, texts):
        embedded.extend(texts)
        draws = [np.random.default_rng(zlib.crc32(text.encode())) for text in texts]
        vectors = np.array([draw.normal(size=self.dimensions) for draw in draws], np.float32)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    monkeypatch.setattr(LocalEmbedder, "_embed", embed)
    return embedded
