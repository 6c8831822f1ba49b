"""Rectangles in the file's own coordinates, where y grows upwards."""

from collections.abc import Iterable
from typing import NamedTuple

import pypdfium2 as pdfium

from retrieval.extraction.pdf.model import turned


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[tuple[float, float]]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    def placed(self, matrix: pdfium.PdfMatrix) -> "Box":
        return Box(*matrix.on_rect(*self))

    def as_read(self, turns: int) -> "Box":
        """In a reader's coordinates, where y grows downwards and so `bottom` is the upper edge."""
        corners = (self.left, self.bottom), (self.right, self.top)
        return Box.around(turned(x, y, turns) for x, y in corners)

    def meets(self, other: "Box") -> bool:
        is_beside = other.right <= self.left or self.right <= other.left
        return not is_beside and other.bottom < self.top and self.bottom < other.top

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def encloses(self, other: "Box") -> bool:
        return self.holds(other.left, other.bottom) and self.holds(other.right, other.top)
