"""Runs an installed Whisper in CTranslate2."""

import zlib
from pathlib import Path

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from agents.attachments.speech.decoding import RATE, Samples

WINDOW, HOP, COLUMNS = 400, 160, 3000  # of Whisper's spectrogram, which spans 30 s
THREADS = 2
BEAMS = 3
# Fast speech takes about 8 tokens a second. The limit ends a repeating loop early.
TOKENS_A_SECOND, SPARE_TOKENS, MOST_TOKENS = 12, 20, 448
# Whisper's authors take a transcript past either of these as failed.
LOWEST_LOG_PROBABILITY = -1.0
HIGHEST_COMPRESSION = 2.4
USUAL_LANGUAGES = ("pt", "en")
# A short note is easily taken for another language, so the expected one has the better odds.
EXPECTED_ODDS = 3
SURE_OF_LANGUAGE = 0.9
GAP = "[…]"


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(
            str(folder), compute_type="int8", intra_threads=THREADS
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._filters = np.load(folder / "mel_filters.npy")

    def transcribe(self, pieces: list[Samples], expected_language: str) -> str:
        """Empty if most of it was not understood. A lesser part is marked as a gap."""
        language, texts, understood = "", [], 0
        for piece in pieces:
            encoded = self._model.encode(self._spectrogram(piece))
            language = language or self._language_of(encoded, expected_language)
            text = self._words_in(encoded, language, len(piece) / RATE)
            texts.append(text or GAP)
            understood += len(piece) if text else 0
        return " ".join(texts) if 2 * understood > sum(map(len, pieces)) else ""

    def _spectrogram(self, samples: Samples) -> ctranslate2.StorageView:
        padded = np.pad(np.pad(samples, (0, COLUMNS * HOP - len(samples))), WINDOW // 2, "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, WINDOW)[::HOP][:COLUMNS]
        power = np.abs(np.fft.rfft(frames * np.hanning(WINDOW + 1)[:-1])) ** 2
        levels = np.log10(np.maximum(self._filters @ power.T, 1e-10))
        levels = (np.maximum(levels, levels.max() - 8) + 4) / 4
        return ctranslate2.StorageView.from_array(np.ascontiguousarray([levels], np.float32))

    def _language_of(self, encoded: ctranslate2.StorageView, expected: str) -> str:
        odds = {token.strip("<|>"): p for token, p in self._model.detect_language(encoded)[0]}
        likeliest = max(odds, key=odds.__getitem__)
        if odds[likeliest] >= SURE_OF_LANGUAGE:
            return likeliest
        odds[expected] *= EXPECTED_ODDS
        return max(USUAL_LANGUAGES, key=odds.__getitem__)

    def _words_in(self, encoded: ctranslate2.StorageView, language: str, seconds: float) -> str:
        prompt = ["<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>"]
        # CTranslate2 lets the text have half of `max_length`.
        length = min(2 * (SPARE_TOKENS + round(seconds * TOKENS_A_SECOND)), MOST_TOKENS)
        (result,) = self._model.generate(
            encoded, [prompt], beam_size=BEAMS, max_length=length, return_scores=True
        )
        text = self._tokenizer.decode(result.sequences_ids[0]).strip()
        repeats = len(text.encode()) > HIGHEST_COMPRESSION * len(zlib.compress(text.encode()))
        is_unsure = result.scores[0] < LOWEST_LOG_PROBABILITY
        return "" if repeats or is_unsure or not any(map(str.isalnum, text)) else text
