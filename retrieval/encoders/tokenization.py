"""Text to token ids, by the lightest library that gives the ids a model was trained on."""

import json
from pathlib import Path
from typing import Protocol

GENERAL_FILE = "tokenizer.json"
SENTENCEPIECE_FILE = "sentencepiece.bpe.model"


class Tokenizer(Protocol):
    start_id: int
    end_id: int

    def encode(self, text: str) -> list[int]:
        """The text's ids, without the start and end marks."""


class XlmRobertaTokenizer:
    """SentencePiece holds XLM-R's vocabulary in a sixth of the memory that `tokenizers` takes."""

    start_id = 0
    end_id = 2
    _UNKNOWN_ID = 3

    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self.pieces = SentencePieceProcessor(model_file=str(path))

    def encode(self, text: str) -> list[int]:
        # XLM-R inserted a padding token, which moved every piece up by one.
        return [piece + 1 if piece else self._UNKNOWN_ID for piece in self.pieces.encode(text)]


class GeneralTokenizer:
    def __init__(self, path: Path) -> None:
        import tokenizers

        self._compiled = tokenizers.Tokenizer.from_file(str(path)).compile()
        self.start_id, self.end_id = self._compiled.encode("", padding=None).ids

    def encode(self, text: str) -> list[int]:
        encoding = self._compiled.encode(
            text, add_special_tokens=False, padding=None, truncation=None
        )
        return list(encoding.ids)


def load_tokenizer(path: Path) -> Tokenizer:
    return XlmRobertaTokenizer(path) if path.name == SENTENCEPIECE_FILE else GeneralTokenizer(path)


def lightest_tokenizer_file(source: Path) -> Path:
    general, light = source / GENERAL_FILE, source / SENTENCEPIECE_FILE
    return light if light.is_file() and _give_same_ids(general, light) else general


def _give_same_ids(general: Path, light: Path) -> bool:
    description = json.loads(general.read_bytes())
    if description["model"].get("type") != "Unigram":
        return False
    if '"Lowercase"' in json.dumps(description["normalizer"]):
        return False
    processor = XlmRobertaTokenizer(light).pieces
    pieces = processor.id_to_piece(list(range(3, len(processor))))
    return pieces == [piece for piece, _ in description["model"]["vocab"][4 : 4 + len(pieces)]]
