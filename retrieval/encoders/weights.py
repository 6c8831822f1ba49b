"""Maps safetensors weights onto CTranslate2's encoder, with NumPy in place of PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from numpy.typing import NDArray
from safetensors import safe_open

from retrieval.encoders.manifest import CLASSIFIER_FILE

ACTIVATIONS = {
    "gelu": common_spec.Activation.GELU,
    "gelu_new": common_spec.Activation.GELUTanh,
    "relu": common_spec.Activation.RELU,
}


class Tensors:
    """A checkpoint's tensors, named without the prefix that a task head gives the encoder."""

    def __init__(self, path: Path) -> None:
        self._file = safe_open(path, framework="np")
        stored_names = self._file.keys()
        self._names = {
            name.removeprefix("bert.").removeprefix("roberta."): name for name in stored_names
        }

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return self._file.get_tensor(self._names[name]).astype(np.float32, copy=False)


def first_position(config: dict[str, Any]) -> int:
    """XLM-R numbers positions from just past its padding id."""
    return config["pad_token_id"] + 1 if config["model_type"] == "xlm-roberta" else 0


def convert_weights(path: Path, config: dict[str, Any], target: Path) -> None:
    tensors = Tensors(path)
    encoder = transformer_spec.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=ACTIVATIONS[config["hidden_act"]],
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=common_spec.EmbeddingsMerge.ADD,
    )
    _set_embeddings(encoder, tensors, first_position(config))
    for index, layer in enumerate(encoder.layer):
        _set_layer(layer, tensors, f"encoder.layer.{index}")

    model = transformer_spec.TransformerEncoderModelSpec(encoder)
    model.config.layer_norm_epsilon = config["layer_norm_eps"]
    model.register_vocabulary([""] * model.get_vocabulary_size())
    model.validate()
    model.optimize("int8")
    model.save(str(target))
    # The encoder is fed ids, so a real vocabulary would only cost memory and load time.
    (target / "vocabulary.json").write_text(json.dumps(["<unk>"]))
    _save_classifier(tensors, target)


def _set_embeddings(encoder: Any, tensors: Tensors, first_row: int) -> None:
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = tensors["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = tensors["embeddings.token_type_embeddings.weight"]
    positions = tensors["embeddings.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[first_row:]
    _set_norm(encoder.layernorm_embedding, tensors, "embeddings.LayerNorm")


def _set_layer(layer: Any, tensors: Tensors, prefix: str) -> None:
    attention = layer.self_attention
    projections = [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")]
    _set_linear(attention.linear[0], tensors, *projections)
    _set_linear(attention.linear[1], tensors, f"{prefix}.attention.output.dense")
    _set_norm(attention.layer_norm, tensors, f"{prefix}.attention.output.LayerNorm")
    _set_linear(layer.ffn.linear_0, tensors, f"{prefix}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, tensors, f"{prefix}.output.dense")
    _set_norm(layer.ffn.layer_norm, tensors, f"{prefix}.output.LayerNorm")


def _set_linear(linear: Any, tensors: Tensors, *names: str) -> None:
    linear.weight = np.concatenate([tensors[f"{name}.weight"] for name in names])
    linear.bias = np.concatenate([tensors[f"{name}.bias"] for name in names])


def _set_norm(norm: Any, tensors: Tensors, name: str) -> None:
    norm.gamma = tensors[f"{name}.weight"]
    norm.beta = tensors[f"{name}.bias"]


def _save_classifier(tensors: Tensors, target: Path) -> None:
    """Keep a cross-encoder's head: both families apply dense, tanh, dense to the first token."""
    if "classifier.out_proj.weight" in tensors:
        hidden, output = "classifier.dense", "classifier.out_proj"
    elif "classifier.weight" in tensors and "pooler.dense.weight" in tensors:
        hidden, output = "pooler.dense", "classifier"
    else:
        return
    np.savez(
        target / CLASSIFIER_FILE,
        hidden_weight=tensors[f"{hidden}.weight"],
        hidden_bias=tensors[f"{hidden}.bias"],
        output_weight=tensors[f"{output}.weight"],
        output_bias=tensors[f"{output}.bias"],
    )
