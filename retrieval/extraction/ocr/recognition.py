"""Finds which way up a page reads, and keeps only the text that is surely there."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from retrieval.extraction.ocr import cleanup, tesseract
from retrieval.extraction.ocr.tesseract import Line, Word
from retrieval.extraction.scans import Scan

# Tesseract's confidence in a word, out of 100. It finds "words" in leaves and fabric, with little.
SURE, DOUBTFUL, NOISE = 80, 60, 40
SURE_ORIENTATION = 3
# Measured sizes waver from line to line. Within this ratio they are one size.
SAME_SIZE = 1.25
BOLDER = 1.2
# Round bullets are not among its characters, so it writes the nearest.
BULLETS = {"e", "o", "*", "«", "»", "+", "°", "º", "©", "®", "¢", "e¢", "•", "."}


@dataclass(frozen=True)
class _Attempt:
    lines: list[Line]
    image: Image.Image
    horizontals: cleanup.Ruling
    verticals: cleanup.Ruling

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]

    @property
    def sure_letters(self) -> int:
        return sum(_letters(w) for w in self.words if w.confidence >= SURE and _letters(w) > 2)

    @property
    def is_good(self) -> bool:
        return self.sure_letters >= 12 and _confidence(self.words) >= SURE


def scan(image: Image.Image, program: Path) -> Scan:
    image = cleanup.on_white(image)
    if cleanup.is_blank(image):
        return Scan()
    image = cleanup.levelled(image)
    likeliest, confidence = tesseract.orientation(image, program)
    turns = [likeliest] if confidence >= SURE_ORIENTATION else [0, likeliest, 90, 270, 180]
    # Its search for a layout can miss a few short lines, as on a sign or a label.
    trials = [(turn, mode) for turn in turns for mode in (tesseract.LAYOUT, tesseract.BLOCK)]
    attempts: list[_Attempt] = []
    for turn, mode in dict.fromkeys(trials):
        if mode == tesseract.BLOCK and len(attempts[-1].words) > 30:
            continue
        upright, *ruling = cleanup.without_ruling(image.rotate(-turn, expand=True))
        attempts.append(_Attempt(tesseract.lines(upright, program, mode), upright, *ruling))
        if attempts[-1].is_good:
            return _as_scan(attempts[-1])
    return _as_scan(max(attempts, key=lambda attempt: attempt.sure_letters))


def _letters(word: Word) -> int:
    return sum(map(str.isalnum, word.text))


def _confidence(words: list[Word]) -> float:
    return sum(w.confidence * _letters(w) for w in words) / max(sum(map(_letters, words)), 1)


def _as_scan(attempt: _Attempt) -> Scan:
    # On a page of good text a doubtful line is likelier a smudged one than a pattern.
    least = NOISE if attempt.is_good else DOUBTFUL
    lines = [line for line in attempt.lines if _confidence(line.words) >= least]
    if not lines or attempt.sure_letters < max(4, sum(map(_letters, attempt.words)) / 10):
        return Scan()
    sizes = _sizes(lines)
    unit = median(sizes[line.size] for line in lines for _ in line.words)
    strokes = [_stroke(attempt.image, line) for line in lines]
    usual = median(each for each, line in zip(strokes, lines, strict=True) for _ in line.words)

    def scaled(length: float) -> float:
        return round(length / unit, 2)

    return Scan(
        height=attempt.image.height / unit,
        words=[
            (
                word.text,
                scaled(word.left),
                scaled(word.right),
                scaled(line.baseline),
                scaled(sizes[line.size]),
                stroke > BOLDER * usual,
            )
            for line, stroke in zip(lines, strokes, strict=True)
            for word in _with_bullet(line.words)
        ],
        horizontals=[(scaled(at), scaled(a), scaled(b)) for at, a, b in attempt.horizontals],
        verticals=[(scaled(at), scaled(a), scaled(b)) for at, a, b in attempt.verticals],
        is_unsure=_is_unsure([word for word in attempt.words if _letters(word) > 1]),
    )


def _sizes(lines: list[Line]) -> dict[float, float]:
    """For each measured size, the size of the type that it belongs to."""
    sizes: dict[float, float] = {}
    while rest := sorted(line.size for line in lines for _ in line.words if line.size not in sizes):
        usual = rest[len(rest) // 2]
        sizes |= {size: usual for size in rest if 1 / SAME_SIZE**2 < size / usual < SAME_SIZE}
    return sizes


def _stroke(image: Image.Image, line: Line) -> float:
    """How thick its letters' strokes are: their ink over the length of their outline."""
    pixels = np.asarray(image.crop(line.box), float)
    ink = pixels < (pixels.min(initial=255) + 255) / 2
    outline = np.diff(ink, axis=0).sum() + np.diff(ink, axis=1).sum()
    return float(ink.sum() / max(outline, 1) / line.size**0.5)


def _with_bullet(words: list[Word]) -> list[Word]:
    first, *rest = words
    is_mark = first.text in BULLETS and (not first.text.isalpha() or first.confidence < 90)
    if is_mark and rest and rest[0].text[0].isupper():
        return [replace(first, text="•"), *rest]
    return words


def _is_unsure(words: list[Word]) -> bool:
    """One doubtful figure is enough, since it may be a price."""
    doubtful = [word.text for word in words if word.confidence < DOUBTFUL]
    has_figure = any(sum(map(str.isdigit, text)) > 1 for text in doubtful)
    return has_figure or len(doubtful) > 0.05 * len(words) or _confidence(words) < SURE + 5
