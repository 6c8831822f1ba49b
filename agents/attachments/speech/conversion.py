"""The child that fetches a Whisper checkpoint and maps it onto CTranslate2, with no PyTorch.

    python -m agents.attachments.speech.conversion NAME FOLDER PARENT_PID SECONDS MEMORY_BYTES

If it cannot, it prints why and exits with 1.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors import SafetensorError

from retrieval.encoders.conversion import built_in_place
from retrieval.encoders.hub import download_files
from retrieval.encoders.weights import Tensors
from retrieval.providers import ModelUnavailable
from tenants.lib.sandbox import restrained

SETTINGS_FILES = ("config.json", "generation_config.json", "preprocessor_config.json")
FILES = (*SETTINGS_FILES, "tokenizer.json", "model.safetensors")


def install(name: str, folder: Path) -> None:
    with built_in_place(folder) as (downloads, target):
        source = Path(name).expanduser()
        if not source.is_dir():
            source = download_files(name, FILES, downloads)
        try:
            _convert(source, target)
        except (FileNotFoundError, KeyError, ValueError, SafetensorError) as error:
            raise ModelUnavailable(
                f"{name!r} is damaged, or is no multilingual Whisper: {error!r:.200}"
            ) from error


def _convert(source: Path, target: Path) -> None:
    config, generation, features = (
        json.loads((source / name).read_bytes()) for name in SETTINGS_FILES
    )
    model = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    model.config.suppress_ids = generation["suppress_tokens"]
    model.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    model.config.lang_ids = sorted(generation["lang_to_id"].values())
    np.save(target / "mel_filters.npy", np.array(features["mel_filters"], np.float32))
    tensors = Tensors(source / "model.safetensors")
    _set_encoder(model.encoder, tensors)
    _set_decoder(model.decoder, tensors)
    model.register_vocabulary(_vocabulary(source / "tokenizer.json"))
    model.validate()
    model.optimize("int8")
    model.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")


def _vocabulary(path: Path) -> list[str]:
    tokenizer = json.loads(path.read_bytes())
    ids = tokenizer["model"]["vocab"] | {t["content"]: t["id"] for t in tokenizer["added_tokens"]}
    return sorted(ids, key=ids.get)


def _set_encoder(encoder: Any, tensors: Tensors) -> None:
    _set_linear(encoder.conv1, tensors, "model.encoder.conv1")
    _set_linear(encoder.conv2, tensors, "model.encoder.conv2")
    _set_stack(encoder, tensors, "model.encoder")


def _set_decoder(decoder: Any, tensors: Tensors) -> None:
    decoder.embeddings.weight = tensors["model.decoder.embed_tokens.weight"]
    decoder.projection.weight = decoder.embeddings.weight
    _set_stack(decoder, tensors, "model.decoder")
    for index, layer in enumerate(decoder.layer):
        prefix = f"model.decoder.layers.{index}.encoder_attn"
        query, key_and_value, output = layer.attention.linear
        _set_linear(query, tensors, f"{prefix}.q_proj")
        _set_linear(key_and_value, tensors, f"{prefix}.k_proj", f"{prefix}.v_proj")
        _set_linear(output, tensors, f"{prefix}.out_proj")
        _set_norm(layer.attention.layer_norm, tensors, f"{prefix}_layer_norm")


def _set_stack(stack: Any, tensors: Tensors, name: str) -> None:
    """What the encoder and the decoder have in common."""
    stack.position_encodings.encodings = tensors[f"{name}.embed_positions.weight"]
    _set_norm(stack.layer_norm, tensors, f"{name}.layer_norm")
    for index, layer in enumerate(stack.layer):
        prefix, attention = f"{name}.layers.{index}", layer.self_attention
        _set_linear(attention.linear[0], tensors, *(f"{prefix}.self_attn.{p}_proj" for p in "qkv"))
        _set_linear(attention.linear[1], tensors, f"{prefix}.self_attn.out_proj")
        _set_norm(attention.layer_norm, tensors, f"{prefix}.self_attn_layer_norm")
        _set_linear(layer.ffn.linear_0, tensors, f"{prefix}.fc1")
        _set_linear(layer.ffn.linear_1, tensors, f"{prefix}.fc2")
        _set_norm(layer.ffn.layer_norm, tensors, f"{prefix}.final_layer_norm")


def _set_linear(linear: Any, tensors: Tensors, *names: str) -> None:
    weights = [tensors[f"{name}.weight"] for name in names]
    linear.weight = np.concatenate(weights)
    linear.bias = np.concatenate(
        [
            # Whisper's keys have no bias.
            np.zeros(len(weight), np.float32)
            if name.endswith("k_proj")
            else tensors[f"{name}.bias"]
            for name, weight in zip(names, weights, strict=True)
        ]
    )


def _set_norm(norm: Any, tensors: Tensors, name: str) -> None:
    norm.gamma, norm.beta = tensors[f"{name}.weight"], tensors[f"{name}.bias"]


if __name__ == "__main__":
    with restrained(*map(int, sys.argv[3:])):
        try:
            install(sys.argv[1], Path(sys.argv[2]))
        except (ModelUnavailable, OSError) as error:
            print(error)
            sys.exit(1)
