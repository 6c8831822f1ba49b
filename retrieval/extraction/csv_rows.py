"""Splits delimited text into rows, whichever separator it was saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from retrieval.extraction import limits
from retrieval.extraction.problems import refusal
from retrieval.extraction.records import names_a_faq

# In order of preference: commas turn up inside values far more often than the others do.
SEPARATORS = "\t;|,"
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
END_OF_FILE = "\0"


@dataclass(frozen=True, slots=True)
class Line:
    number: int
    cells: list[str]


def read_rows(text: str) -> tuple[str, Iterator[Line]]:
    csv.field_size_limit(limits.MAX_FILE_BYTES)
    text = text.replace(END_OF_FILE, "").rstrip("\x1a")
    if hint := EXCEL_HINT.match(text):
        separator, text = hint[1], "\n" + text[hint.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(text[:200_000], each))
    return separator, _lines(text, separator)


def _fit(sample: str, separator: str) -> tuple[bool, float]:
    """How well a separator makes a table of the text.

    csv.Sniffer counts characters by line, which multi-line answers and title rows defeat.
    """
    reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
    rows = list(islice((row for row in reader if any(map(str.strip, row))), 100))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return False, 0
    is_faq = any(names_a_faq(row) for row in rows[:10])
    return is_faq, widths.most_common(1)[0][1] / len(rows)


def _lines(text: str, separator: str) -> Iterator[Line]:
    # The marker is a row of its own, unless an open quotation mark swallows it.
    source = chain(io.StringIO(text + "\n"), [END_OF_FILE])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    number = 1
    for row in reader:
        if row == [END_OF_FILE]:
            return
        if row and row[-1].endswith(END_OF_FILE):
            raise refusal("unclosed_quote", line=number)
        cells = [cell.strip() for cell in row]
        if any(cells):
            yield Line(number, cells)
        number = reader.line_num + 1
