"""What is found on a page. Lengths are in points, and y grows downwards."""

from dataclasses import dataclass, field

from retrieval.extraction.tables import Row

Extent = tuple[float, float]


@dataclass(slots=True)
class Table:
    rows: list[Row]
    columns: list[Extent]
    bold_rows: list[bool]
    # For each row, whether a cell from above reaches down into it.
    continued: list[bool]
    size: float
    # Bold labels down the side name its rows, and nothing names its columns.
    is_labelled: bool
    page: int = 0


@dataclass(slots=True)
class Span:
    """A word, words side by side, or the place of a ruled table."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool = False
    # Its turn in the file's drawing order.
    order: int = 0
    table: Table | None = None
    # The value of a form's field, which never names a column.
    is_filled_in: bool = False


Line = list[Span]


@dataclass(frozen=True, order=True, slots=True)
class Rule:
    """A drawn line: where it lies on one axis, and how far it runs along the other."""

    at: float
    start: float
    end: float

    def reaches(self, point: float, slack: float = 0) -> bool:
        return self.start - slack <= point <= self.end + slack


@dataclass(slots=True)
class Page:
    number: int
    top: float = 0
    bottom: float = 0
    words: list[Span] = field(default_factory=list)
    horizontals: list[Rule] = field(default_factory=list)
    verticals: list[Rule] = field(default_factory=list)
    # Text that runs another way than the rest, such as a chart's axis, or a stamp on a scan.
    sideways: str = ""
    # What its running headers and footers say.
    margins: list[str] = field(default_factory=list)
    # Some of its text was struck through, invisible or slanted, and so left out.
    has_unseen_text: bool = False
    # Something is drawn over text that was kept.
    has_marked_text: bool = False
    is_picture: bool = False
    is_garbled: bool = False
    is_damaged: bool = False
    # The share of it that pictures cover.
    pictured: float = 0
    # A picture fills it, and its own text is too little to be all that it says.
    is_sparse: bool = False
    # Text recognition doubted some of its words.
    is_unsure: bool = False


@dataclass(slots=True)
class Paragraph:
    text: str
    size: float
    is_bold: bool
    page: int = 0
    # First in its column, so it may be the rest of an earlier paragraph.
    opens_column: bool = False
    # Its last line runs to the margin.
    ends_full: bool = False


def overlap(one: Extent, other: Extent) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def turned(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    """A point of the file as seen by someone who has turned the page to read it."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[quarter_turns]
