"""Real passages and questions with their vectors, from which a large collection is mixed."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from benchmarks.datasets import SETS, folder_of, read_lines
from retrieval.chunking import indexed_text, split_passages
from retrieval.encoders.local import local_embedder
from retrieval.extraction.blocks import Block
from retrieval.language.queries import normalize_query

QUESTIONS_PER_SET = 50
# Beside a unit vector.
NOISE_LENGTH = 0.3


@dataclass(frozen=True)
class Material:
    texts: list[str]
    vectors: NDArray[np.float32]

    @classmethod
    def of(cls, data: Path) -> "Material":
        texts = passages(data)
        kept = settings.HOME.path / "passage-vectors.npy"
        if not kept.exists():
            np.save(kept, local_embedder().embed_passages(texts))
        return cls(texts, np.load(kept))

    def mix(self, count: int, chance: np.random.Generator) -> tuple[list[int], NDArray[np.float32]]:
        """New vectors, each between two real ones, and the index of the text that it is nearer."""
        near, far = chance.integers(len(self.texts), size=(2, count))
        share = chance.uniform(0.5, 1, size=(count, 1))
        mixed = _unit(share * self.vectors[near] + (1 - share) * self.vectors[far])
        noise = NOISE_LENGTH * _unit(chance.normal(size=mixed.shape))
        return near.tolist(), _unit(mixed + noise).astype(np.float32)


@dataclass(frozen=True)
class Question:
    text: str
    vector: list[float]


def passages(data: Path) -> list[str]:
    return [
        indexed_text(document["title"], passage.text)
        for name in SETS
        for document in read_lines(folder_of(data, name) / "corpus.jsonl")
        for passage in split_passages(map(Block, re.split(r"\n\s*\n", document["text"])))
    ]


def questions(data: Path, seed: int) -> list[Question]:
    chance = random.Random(seed)
    texts = [
        normalize_query(query["text"])
        for name in SETS
        for query in chance.sample(
            read_lines(folder_of(data, name) / "queries.jsonl"), QUESTIONS_PER_SET
        )
    ]
    chance.shuffle(texts)
    return [Question(text, local_embedder().embed_query(text).tolist()) for text in texts]


def _unit(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
