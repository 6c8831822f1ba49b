"""What recognition has found in a file so far. It is plain JSON, so that it can be stored."""

from typing import TypedDict


class Scan(TypedDict, total=False):
    """One page, upright. Lengths are in units of the size of its usual type."""

    height: float
    # Text, left, right, baseline, size and whether it is bold.
    words: list[tuple[str, float, float, float, float, bool]]
    # Where each drawn line lies, starts and ends.
    horizontals: list[tuple[float, float, float]]
    verticals: list[tuple[float, float, float]]
    is_unsure: bool
    # The code of the problem that kept the page from being read.
    fault: str


# By page number. None stands for a page that awaits its turn.
Scans = dict[str, Scan | None]


class NeedsOcr(Exception):
    """A reader was given no scan of these pages."""

    def __init__(self, pages: list[int]) -> None:
        super().__init__(pages)
        self.pages = pages


def waiting(scans: Scans) -> list[int]:
    return sorted(int(number) for number, scan in scans.items() if scan is None)
