"""Synthetic voice notes: Kokoro's speech, with a room's noise, compressed as WhatsApp does."""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download

from tests.agents.attachments.sound import noise, recording

MODEL = "onnx-community/Kokoro-82M-v1.0-ONNX"
VOICES = {
    "pt-br": ("pf_dora", "pm_alex", "pm_santa"),
    "en-us": ("af_heart", "am_michael", "af_sarah"),
}
NOISE_DECIBELS = -20  # against the voice


class Speaker:
    def __init__(self, voices: Path) -> None:
        self._voices = voices

    @cached_property
    def _kokoro(self) -> Any:
        from kokoro_onnx import Kokoro

        styles = {
            name: np.fromfile(self._voices / f"{name}.bin", np.float32).reshape(-1, 1, 256)
            for names in VOICES.values()
            for name in names
        }
        with tempfile.NamedTemporaryFile(suffix=".npz") as file:
            np.savez(file.name, allow_pickle=False, **styles)
            return Kokoro(hf_hub_download(MODEL, "onnx/model.onnx"), file.name)

    def say(self, text: str, language: str, turn: int) -> bytes:
        """The language's voices take turns."""
        voice = VOICES[language][turn % len(VOICES[language])]
        samples, rate = self._kokoro.create(text, voice, lang=language)
        samples = np.pad(samples, rate // 2)  # nobody speaks the moment they press the button
        loudness = samples.std() * 10 ** (NOISE_DECIBELS / 20)
        return bytes(recording(samples + noise(len(samples), loudness), rate=rate))
