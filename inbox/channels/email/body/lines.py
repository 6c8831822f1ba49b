"""A mail as a list of lines, each of which is either kept or folded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

# ">5 kg" and ">= 3" are comparisons, and ">From" is how a mailbox file escapes "From".
QUOTE_MARK = re.compile(r" {0,3}>(?![\d=]|R?\$|From )")
INVISIBLE = re.compile("[\x00\u200b\ufeff]")
RULE = re.compile(r"[-_=*~—–]{3,}")


@dataclass(slots=True)
class Line:
    raw: str
    is_folded: bool = False
    # What the HTML's own markup says about the line.
    is_in_signature: bool = False
    opens_history: bool = False
    is_quote: bool = field(init=False)
    # Without quote marks, the stars that stand for bold, and odd spacing.
    words: str = field(init=False)

    def __post_init__(self) -> None:
        self.is_quote = bool(QUOTE_MARK.match(self.raw))
        unmarked = self.raw.lstrip(" >") if self.is_quote else self.raw
        self.words = " ".join(unmarked.replace("*", "").split())

    def unquote(self) -> None:
        if self.is_quote:
            self.raw = self.raw.lstrip()[1:].removeprefix(" ")


def plain_lines(text: str) -> list[Line]:
    return [Line(raw) for raw in INVISIBLE.sub("", text).replace("\xa0", " ").splitlines()]


def fold(lines: Iterable[Line]) -> None:
    for line in lines:
        line.is_folded = True


def joined(lines: Iterable[Line], *, folded: bool = False) -> str:
    """The kept lines, or else the folded ones, with a gap where the others were."""
    text = "\n".join(line.raw.rstrip() if line.is_folded == folded else "" for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
