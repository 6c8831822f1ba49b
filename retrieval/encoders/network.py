"""An installed model in memory: its tokenizer and its encoder."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from retrieval.encoders.manifest import Manifest
from retrieval.encoders.precedence import Precedence
from retrieval.encoders.tokenization import Tokenizer, load_tokenizer

# Workers share the weights; each has its own scratch memory, so there are only a few.
_WORKERS = min(4, os.cpu_count() or 1)
# Larger batches are no faster on one core, and a query would wait behind them.
_BATCH_TOKENS = 384
# Tokens are far shorter than this, so text beyond it is never reached.
_MAX_CHARACTERS_PER_TOKEN = 20

_tokenizers_by_digest: dict[str, Tokenizer] = {}
_precedence = Precedence(_WORKERS)


class Network:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        import ctranslate2

        self._manifest = manifest
        if manifest.tokenizer_digest not in _tokenizers_by_digest:
            tokenizer = load_tokenizer(folder / manifest.tokenizer_file)
            _tokenizers_by_digest[manifest.tokenizer_digest] = tokenizer
        self._tokenizer = _tokenizers_by_digest[manifest.tokenizer_digest]
        self._encoder = ctranslate2.Encoder(
            str(folder),
            inter_threads=_WORKERS,
            intra_threads=1,
            max_queued_batches=-1,
        )

    def read_texts(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One pooled vector a text."""
        start, end = self._tokenizer.start_id, self._tokenizer.end_id
        room = self._manifest.max_tokens - 2
        rows = [[start, *self._tokenize(text, room), end] for text in texts]
        return self._run(rows, None, first_token=self._manifest.pools_first_token)

    def read_pairs(self, first: str, seconds: Sequence[str], limit: int) -> NDArray[np.float32]:
        """The first token's state for each pair, read together in at most `limit` tokens."""
        start, end = self._tokenizer.start_id, self._tokenizer.end_id
        limit = min(limit, self._manifest.max_tokens)
        lead = [start, *self._tokenize(first, limit // 3), end]
        if self._manifest.is_roberta:
            lead.append(end)
        rows = [[*lead, *self._tokenize(text, limit - len(lead) - 1), end] for text in seconds]
        second_from = len(lead) if self._manifest.has_token_types else None
        return self._run(rows, second_from, first_token=True)

    def _tokenize(self, text: str, limit: int) -> list[int]:
        text = text[: limit * _MAX_CHARACTERS_PER_TOKEN]
        # JSON can carry lone surrogates, which the tokenizers refuse.
        return self._tokenizer.encode(text.encode(errors="ignore").decode())[:limit]

    def _run(
        self, rows: list[list[int]], second_from: int | None, *, first_token: bool
    ) -> NDArray[np.float32]:
        pooled = np.empty((len(rows), self._manifest.dimensions), dtype=np.float32)
        for indexes in _batches(rows):
            batch = [rows[index] for index in indexes]
            types = [_token_types(len(row), second_from) for row in batch]
            with _precedence.batch():
                output = self._encoder.forward_batch(batch, token_type_ids=types)
            for index, states in zip(indexes, np.asarray(output.last_hidden_state), strict=True):
                pooled[index] = states[0] if first_token else states[: len(rows[index])].mean(0)
        return pooled


def _token_types(length: int, second_from: int | None) -> list[int]:
    first_length = second_from or length
    return [0] * first_length + [1] * (length - first_length)


def _batches(rows: list[list[int]]) -> Iterator[list[int]]:
    """Indexes of rows of like length, so that little is spent on padding."""
    batch: list[int] = []
    for index in sorted(range(len(rows)), key=lambda index: len(rows[index])):
        if batch and (len(batch) + 1) * len(rows[index]) > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
