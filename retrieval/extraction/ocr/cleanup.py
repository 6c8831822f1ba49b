"""Makes a scan or a photo look like print: even paper, level lines and no ruling."""

import numpy as np
from PIL import Image, ImageFilter, ImageOps, ImageStat

Ruling = list[tuple[float, float, float]]

MAX_SKEW_DEGREES = 12
INK = 170


def on_white(image: Image.Image) -> Image.Image:
    """Dark on white, without the shadows of a photo."""
    small = image.resize((64, 64), Image.Resampling.BOX)
    (paper,) = ImageStat.Stat(small).median
    if paper < 110 and _is_light_on_dark(image):
        return _evenly_lit(ImageOps.invert(image))
    return _evenly_lit(image)


def _is_light_on_dark(image: Image.Image) -> bool:
    """Letters are the few pixels that stand far from those around them."""
    small = ImageOps.contain(image, (1000, 1000))
    detail = np.asarray(small, float) - np.asarray(small.filter(ImageFilter.BoxBlur(8)), float)
    return bool((detail**3).sum() > 0)


def _evenly_lit(image: Image.Image) -> Image.Image:
    small = image.resize((96, 96), Image.Resampling.BOX)
    light = small.filter(ImageFilter.MaxFilter(5)).filter(ImageFilter.MinFilter(3))
    paper = np.asarray(light.resize(image.size, Image.Resampling.BILINEAR), np.float32)
    # What is much darker than the paper is no shadow, and may carry light letters.
    paper = np.maximum(paper, max(0.45 * paper.max(), 1))
    return Image.fromarray((np.asarray(image) * (255 / paper)).clip(0, 255).astype(np.uint8))


def levelled(image: Image.Image) -> Image.Image:
    """Turned to the angle at which its ink falls most sharply into rows, or into columns."""
    small = ImageOps.contain(image, (1400, 1400))
    ys, xs = np.nonzero(np.asarray(small) < INK + 30)
    if len(xs) < 100:
        return image
    step = len(xs) // 100_000 + 1
    ys, xs = ys[::step], xs[::step]

    def sharpness(degrees: float) -> float:
        sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        places = (ys * cos - xs * sin, xs * cos + ys * sin)
        counts = (np.bincount(np.rint(each - each.min()).astype(int)) for each in places)
        return max(float((np.diff(each) ** 2).sum()) for each in counts)

    rough = max(np.arange(-MAX_SKEW_DEGREES, MAX_SKEW_DEGREES + 0.1, 0.25), key=sharpness)
    angle = float(max(rough + np.arange(-4, 5) * 0.05, key=sharpness))
    if abs(angle) < 0.08:
        return image
    return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)


def without_ruling(image: Image.Image) -> tuple[Image.Image, Ruling, Ruling]:
    """Tesseract skips cells in a grid. The lines, across and down, go to the reader of tables."""
    pixels = np.array(image)
    ink = pixels < INK
    length, thickness = max(image.size) // 25 + 1, max(image.size) // 250 + 2
    horizontals = _lines(ink, length, thickness)
    verticals = _lines(ink.T, length * 2 // 3 + 1, thickness)
    # An upright stroke that joins no two lines is part of a large letter.
    verticals = [each for each in verticals if sum(_meet(each, h) for h in horizontals) > 1]
    for view, lines in ((pixels, horizontals), (pixels.T, verticals)):
        for top, bottom, start, end in lines:
            view[max(top - 2, 0) : bottom + 3, max(start - 2, 0) : end + 2] = 255
    return Image.fromarray(pixels), _middles(horizontals), _middles(verticals)


def _lines(ink: np.ndarray, length: int, thickness: int) -> list[list[int]]:
    """Long thin runs of ink along the rows: top, bottom, start and end."""
    edges = np.diff(np.pad(ink, ((0, 0), (1, 1))).astype(np.int8))
    (rows, starts), ends = np.nonzero(edges == 1), np.nonzero(edges == -1)[1]
    found: list[list[int]] = []
    for row, start, end in np.stack([rows, starts, ends], 1)[ends - starts >= length].tolist():
        for line in found[-30:]:
            if row - line[1] <= 1 and start <= line[3] and line[2] <= end:
                line[1:] = row, min(start, line[2]), max(end, line[3])
                break
        else:
            found.append([row, row, start, end])
    return [line for line in found if line[1] - line[0] < thickness and _is_clear(ink, line)]


def _is_clear(ink: np.ndarray, line: list[int]) -> bool:
    """The edge of a dark band, or the feet of a row of letters, has ink right beside it."""
    top, bottom, start, end = line
    beside = (max(top - 4, 0), min(bottom + 4, len(ink) - 1))
    return all(ink[row, start:end].mean() < 0.25 for row in beside)


def _meet(down: list[int], across: list[int]) -> bool:
    return across[2] - 9 <= down[0] <= across[3] + 9 and down[2] - 9 <= across[0] <= down[3] + 9


def _middles(lines: list[list[int]]) -> Ruling:
    return [((top + bottom) / 2, start, end) for top, bottom, start, end in lines]
