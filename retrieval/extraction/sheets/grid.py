"""A sheet as each format's reader hands it over, and its rows as they show."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from retrieval.extraction import limits
from retrieval.extraction.problems import refusal

Place = tuple[int, int]  # row and column, from 0


@dataclass(frozen=True, slots=True)
class Entry:
    """What a cell shows."""

    text: str
    is_text: bool = True  # rather than a number or a date
    is_bold: bool = False
    span: int = 1
    # It belongs to a merged cell that starts in a row above.
    continues: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    entries: dict[int, Entry]  # by column, left to right
    follows_gap: bool

    @property
    def is_bold(self) -> bool:
        return all(entry.is_bold for entry in self.entries.values())

    @property
    def columns(self) -> set[int]:
        spans = (range(column, column + entry.span) for column, entry in self.entries.items())
        return {column for span in spans for column in span}

    def texts(self) -> list[str]:
        return [entry.text for entry in self.entries.values()]


@dataclass
class Sheet:
    name: str
    entries: dict[Place, Entry] = field(default_factory=dict)
    merges: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # Formulas that show an error, or that were saved with no result.
    failed: list[Place] = field(default_factory=list)
    has_struck_text: bool = False

    def put(self, place: Place, entry: Entry) -> None:
        if text := entry.text.strip():
            self.entries[place] = entry if text == entry.text else replace(entry, text=text)
        if len(self.entries) > limits.MAX_CELLS:
            raise refusal("too_many_cells", limit=limits.MAX_CELLS)

    def shows(self, place: Place) -> bool:
        return place[0] not in self.hidden_rows and place[1] not in self.hidden_columns

    def rows(self) -> Iterator[Row]:
        """Those that show anything. Each has the value of the merged cells that cover it."""
        rows: dict[int, dict[int, Entry]] = defaultdict(dict)
        for place, entry in self.entries.items():
            if self.shows(place):
                rows[place[0]][place[1]] = entry
        self._spread_merged(rows)
        previous = -1
        for number in sorted(filter(rows.get, rows)):
            follows_gap = any(each not in self.hidden_rows for each in range(previous + 1, number))
            yield Row(dict(sorted(rows[number].items())), follows_gap)
            previous = number

    def _spread_merged(self, rows: dict[int, dict[int, Entry]]) -> None:
        numbers = sorted(rows)
        width = max((column for _, column in self.entries), default=0) + 1
        for down, across in self.merges:
            entry = self.entries.get((down.start, across.start))
            within = range(across.start, min(across.stop, width))
            columns = [each for each in within if each not in self.hidden_columns]
            covered = numbers[bisect_left(numbers, down.start) : bisect_left(numbers, down.stop)]
            for index, number in enumerate(covered):
                for column in rows[number].keys() & columns:
                    del rows[number][column]
                if entry and columns and (rows[number] or not index):
                    span = columns[-1] - columns[0] + 1
                    rows[number][columns[0]] = replace(entry, span=span, continues=index > 0)
