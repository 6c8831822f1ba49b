"""An embedder for commands, which can sit out a provider's rate limit."""

from collections.abc import Callable, Sequence
from time import sleep

import numpy as np
from numpy.typing import NDArray

from retrieval.encoders.choice import Embedder
from retrieval.providers import ModelUnavailable, delay_asked

MAX_WAITS = 5
# A longer delay is a day's quota, which nobody at a terminal waits for.
LONGEST_WAIT_SECONDS = 120


class PatientEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self.name, self.dimensions = embedder.name, embedder.dimensions
        self._embedder = embedder

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        return _patiently(lambda: self._embedder.embed_passages(texts))

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return _patiently(lambda: self._embedder.embed_query(text))


def _patiently(embed: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    for _ in range(MAX_WAITS):
        try:
            return embed()
        except ModelUnavailable as error:
            seconds = delay_asked(error)
            if not 0 < seconds <= LONGEST_WAIT_SECONDS:
                raise
            sleep(seconds)
    return embed()
