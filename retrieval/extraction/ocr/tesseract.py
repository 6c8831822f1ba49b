"""Calls the Tesseract program."""

import io
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

LANGUAGES = "por+eng"
# Its ways of finding text: by the page's layout, or as one block of lines.
LAYOUT, BLOCK = "3", "6"
ORIENTATION = re.compile(r"Rotate: (\d+)\s+Orientation confidence: ([\d.]+)")


@dataclass(frozen=True)
class Word:
    text: str
    left: float
    right: float
    confidence: float  # out of 100


@dataclass(frozen=True)
class Line:
    words: list[Word]
    baseline: float
    size: float
    box: tuple[float, float, float, float]


def orientation(image: Image.Image, program: Path) -> tuple[int, float]:
    """The clockwise turn that sets the page upright, and a confidence: 0 with too little text."""
    result = _run(image, program, "-l", "osd", "--psm", "0")
    found = ORIENTATION.search(result.stdout.decode())
    return (int(found[1]), float(found[2])) if found else (0, 0)


def lines(image: Image.Image, program: Path, mode: str) -> list[Line]:
    """In reading order, without those that run up or down the page."""
    result = _run(image, program, "-l", LANGUAGES, "--psm", mode, "-c", "tessedit_create_hocr=1")
    result.check_returncode()
    found = []
    for element in ElementTree.fromstring(result.stdout).iterfind(".//{*}p/{*}span"):
        facts = _facts(element)
        words = [word for word in map(_word, element) if word.text]
        if words and "textangle" not in facts:
            left, top, right, bottom = facts["bbox"]
            slope, offset = facts.get("baseline", (0, 0))
            baseline = bottom + offset + slope * (right - left) / 2
            size = max(facts.get("x_size", [bottom - top])[0], 1)
            found.append(Line(words, baseline, size, (left, top, right, bottom)))
    return found


def _word(element: ElementTree.Element) -> Word:
    facts = _facts(element)
    left, _, right, _ = facts["bbox"]
    return Word("".join(element.itertext()).strip(), left, right, facts["x_wconf"][0])


def _facts(element: ElementTree.Element) -> dict[str, list[float]]:
    """hOCR writes them as in "bbox 0 0 90 20; x_wconf 96"."""
    parts = (part.split() for part in element.get("title", "").split(";"))
    return {name: [float(each) for each in values] for name, *values in parts}


def _run(image: Image.Image, program: Path, *options: str) -> subprocess.CompletedProcess[bytes]:
    data = io.BytesIO()
    image.save(data, "PPM")
    models = ["--tessdata-dir", str(program / "share" / "tessdata")]
    command = [str(program / "bin" / "tesseract"), "-", "-", *models, "--dpi", "300", *options]
    return subprocess.run(command, input=data.getvalue(), capture_output=True)
