from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from retrieval.providers import ModelUnavailable, cause_of, gemini_client

GEMINI_PREFIX = "gemini:"
MAX_BATCH = 100


class GeminiEmbedder:
    # The default of 3,072 is more than pgvector can index.
    dimensions = 768

    def __init__(self, name: str) -> None:
        self.name = name
        self._model = name.removeprefix(GEMINI_PREFIX)
        # Later models are told the task by a prefix of the text instead.
        self._takes_task_type = self._model.endswith("-001")

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        batches = [texts[start : start + MAX_BATCH] for start in range(0, len(texts), MAX_BATCH)]
        return np.concatenate(
            [self._embed(batch, "RETRIEVAL_DOCUMENT", "title: none | text: ") for batch in batches]
        )

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([text], "RETRIEVAL_QUERY", "task: search result | query: ")[0]

    def _embed(self, texts: Sequence[str], task_type: str, prefix: str) -> NDArray[np.float32]:
        from google.genai import types

        config = types.EmbedContentConfig(output_dimensionality=self.dimensions)
        if self._takes_task_type:
            config.task_type, prefix = task_type, ""
        # Bare strings would be merged into one input, and give one vector.
        contents = [types.Content(parts=[types.Part(text=prefix + text)]) for text in texts]
        client = gemini_client()
        try:
            reply = client.models.embed_content(model=self._model, contents=contents, config=config)
            vectors = np.array([each.values for each in reply.embeddings or []], np.float32)
        except Exception as error:  # the SDK's, its HTTP client's and JSON's share no base
            raise ModelUnavailable(f"{self.name} failed: {cause_of(error)}") from error
        if vectors.shape != (len(texts), self.dimensions) or not vectors.any(axis=1).all():
            raise ModelUnavailable(f"{self.name} did not return one usable vector for each text.")
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
