"""Embeddings of short texts, kept on disk for the example sentences."""

import contextlib
import hashlib
import uuid
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from retrieval.encoders.local import local_embedder

Vectors = NDArray[np.float32]


def embed(texts: Sequence[str]) -> Vectors:
    return np.asarray(local_embedder().embed_passages(list(texts)), dtype=np.float32)


def embed_once(texts: Sequence[str]) -> Vectors:
    """Like `embed`, but computed once for each model and list of texts."""
    digest = hashlib.sha256("\n".join([settings.EMBEDDING_MODEL, *texts]).encode()).hexdigest()
    path = Path(settings.MODELS_DIR) / f"intent-examples-{digest[:16]}.npy"
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.load(path)
    vectors = embed(texts)
    # A read-only or full disk only makes the next start slower.
    with contextlib.suppress(OSError):
        _save_whole(path, vectors)
    return vectors


def _save_whole(path: Path, vectors: Vectors) -> None:
    """Write through a draft, since several workers may start at once."""
    draft = path.with_suffix(f".{uuid.uuid4().hex}.npy")
    try:
        np.save(draft, vectors)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
