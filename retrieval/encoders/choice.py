from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from retrieval.encoders.conversion import install, is_installed
from retrieval.encoders.gemini import GEMINI_PREFIX, GeminiEmbedder
from retrieval.encoders.local import local_embedder


class Embedder(Protocol):
    name: str
    dimensions: int

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]: ...

    def embed_query(self, text: str) -> NDArray[np.float32]: ...


def embedder_named(name: str) -> Embedder:
    return GeminiEmbedder(name) if name.startswith(GEMINI_PREFIX) else local_embedder(name)


def fetch_model(name: str) -> None:
    if not name.startswith(GEMINI_PREFIX) and not is_installed(name):
        install(name)
