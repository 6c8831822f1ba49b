"""Turns a BERT or XLM-R checkpoint in Hugging Face's layout into an installed model."""

import hashlib
import json
import shutil
from collections.abc import Set
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from retrieval.encoders import tokenization
from retrieval.encoders.manifest import Manifest
from retrieval.encoders.weights import ACTIVATIONS, convert_weights, first_position
from retrieval.providers import ModelUnavailable

WEIGHTS_FILE = "model.safetensors"
LARGE_FILES = {WEIGHTS_FILE, tokenization.GENERAL_FILE, tokenization.SENTENCEPIECE_FILE}
SETTINGS_FILES = {
    "config.json",
    "modules.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "1_Pooling/config.json",
}
_REQUIRED_FILES = {"config.json", WEIGHTS_FILE, tokenization.GENERAL_FILE}
_SUPPORTED_MODULES = ("Transformer", "Pooling", "Normalize")


def require_files(name: str, present: Set[str]) -> None:
    if missing := sorted(_REQUIRED_FILES - present):
        raise ModelUnavailable(f"Model {name!r} is not supported: it lacks {', '.join(missing)}.")


def read_config(name: str, source: Path) -> dict[str, Any]:
    """The model's configuration, if it describes a network that can run here."""
    config = _read_json(source / "config.json")
    if problem := _unsupported_part(config, _read_json(source / "modules.json")):
        raise ModelUnavailable(
            f"Model {name!r} is not supported ({problem}): choose a plain BERT or XLM-R model."
        )
    return config


def convert(name: str, source: Path, target: Path) -> None:
    require_files(name, {path.name for path in source.iterdir()})
    try:
        config = read_config(name, source)
        convert_weights(source / WEIGHTS_FILE, config, target)
        tokenizer = tokenization.lightest_tokenizer_file(source)
        shutil.copyfile(tokenizer, target / tokenizer.name)
        _describe(source, config, tokenizer).write(target)
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise ModelUnavailable(
            f"Model {name!r} is damaged or not supported: {error!r:.200}"
        ) from error


def _unsupported_part(config: dict[str, Any], modules: list[dict[str, str]]) -> str | None:
    if config.get("model_type") not in ("bert", "xlm-roberta"):
        return f"architecture {config.get('model_type')}"
    if config.get("position_embedding_type", "absolute") != "absolute":
        return "relative positions"
    if config.get("hidden_act") not in ACTIVATIONS:
        return f"activation {config.get('hidden_act')}"
    for module in modules:
        if not module["type"].endswith(_SUPPORTED_MODULES):
            return f"module {module['type']}"
    return None


def _describe(source: Path, config: dict[str, Any], tokenizer: Path) -> Manifest:
    positions = config["max_position_embeddings"] - first_position(config)
    trained_length = _read_json(source / "sentence_bert_config.json").get("max_seq_length")
    pooling = _read_json(source / "1_Pooling/config.json")
    prompts = _read_json(source / "config_sentence_transformers.json").get("prompts") or {}
    return Manifest(
        dimensions=config["hidden_size"],
        max_tokens=min(positions, trained_length or positions),
        pools_first_token=(
            bool(pooling.get("pooling_mode_cls_token")) or pooling.get("pooling_mode") == "cls"
        ),
        is_roberta=config["model_type"] == "xlm-roberta",
        has_token_types=config["type_vocab_size"] > 1,
        query_prefix=prompts.get("query", ""),
        passage_prefix=prompts.get("document") or prompts.get("passage", ""),
        tokenizer_file=tokenizer.name,
        tokenizer_digest=hashlib.sha256(tokenizer.read_bytes()).hexdigest(),
    )


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}
