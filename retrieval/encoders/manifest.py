"""What an installed model needs beside its weights."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

MANIFEST_FILE = "manifest.json"
CLASSIFIER_FILE = "classifier.npz"


@dataclass(frozen=True)
class Manifest:
    dimensions: int
    max_tokens: int
    pools_first_token: bool
    # RoBERTa marks the second text of a pair with two separators, BERT with a token type.
    is_roberta: bool
    has_token_types: bool
    query_prefix: str
    passage_prefix: str
    tokenizer_file: str
    tokenizer_digest: str

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / MANIFEST_FILE).read_bytes()))

    def write(self, folder: Path) -> None:
        (folder / MANIFEST_FILE).write_text(json.dumps(asdict(self), indent=2))
