"""The embedder and the reranker that run on this machine, each loaded once per process."""

import os
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from retrieval.encoders.conversion import is_installed, model_folder
from retrieval.encoders.manifest import CLASSIFIER_FILE, Manifest
from retrieval.encoders.network import Network
from retrieval.encoders.sharing import SharedNetwork, share
from retrieval.providers import ModelUnavailable

# A full passage, its title and a question fit; attention costs more with every token.
_PAIR_TOKENS = 256

_loading = threading.Lock()
_shared_at: Path | None = None


class LocalEmbedder:
    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = _installed_folder(name)
        self._manifest = Manifest.read(self._folder)
        self.dimensions = self._manifest.dimensions

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._embed([self._manifest.passage_prefix + text for text in texts])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([self._manifest.query_prefix + text])[0]

    def _embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = _network(self._folder).read_texts(texts)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class LocalReranker:
    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = _installed_folder(name)
        if not (self._folder / CLASSIFIER_FILE).is_file():
            raise ModelUnavailable(f"Model {name!r} cannot rerank: choose a cross-encoder.")
        with np.load(self._folder / CLASSIFIER_FILE) as head:
            self._head = dict(head)

    def logits(self, query: str, texts: Sequence[str]) -> NDArray[np.float32]:
        """How well each text answers the query; higher is better."""
        states = _network(self._folder).read_pairs(query, texts, _PAIR_TOKENS)
        head = self._head
        # einsum stays on this thread, where a matrix product would wake BLAS's pool.
        hidden = np.einsum("ti,oi->to", states, head["hidden_weight"]) + head["hidden_bias"]
        scores = np.einsum("ti,oi->to", np.tanh(hidden), head["output_weight"])
        scores += head["output_bias"]
        # A head with two labels scores "irrelevant" first and "relevant" last.
        return scores[:, 0] if scores.shape[1] == 1 else scores[:, -1] - scores[:, 0]


def local_embedder(name: str | None = None) -> LocalEmbedder:
    with _loading:
        return _embedder(name or settings.EMBEDDING_MODEL, settings.MODELS_DIR)


def local_reranker() -> LocalReranker:
    with _loading:
        return _reranker(settings.RERANKER_MODEL, settings.MODELS_DIR)


@cache
def _embedder(name: str, models_dir: Path) -> LocalEmbedder:
    return LocalEmbedder(name)


@cache
def _reranker(name: str, models_dir: Path) -> LocalReranker:
    return LocalReranker(name)


def _installed_folder(name: str) -> Path:
    if not is_installed(name):
        raise ModelUnavailable(f"Model {name!r} is not installed in {settings.MODELS_DIR}.")
    return model_folder(name)


def share_models(socket: Path) -> None:
    share(socket, _own_network)


def use_shared_models(socket: Path) -> None:
    """This process then loads none of its own."""
    global _shared_at
    _shared_at = socket


def _network(folder: Path) -> Network | SharedNetwork:
    return SharedNetwork(_shared_at, folder) if _shared_at else _own_network(folder)


def _own_network(folder: Path) -> Network:
    with _loading:
        # A forked child inherits none of the encoder's threads, so it loads its own.
        return _load_network(folder, os.getpid())


@cache
def _load_network(folder: Path, process_id: int) -> Network:
    try:
        return Network(folder, Manifest.read(folder))
    except (OSError, RuntimeError, ValueError) as error:
        raise ModelUnavailable(
            f"The model in {folder} is damaged: delete that folder and install it again."
        ) from error
