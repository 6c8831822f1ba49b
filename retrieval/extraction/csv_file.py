"""CSV and TSV: one record a row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import one_line, unfenced
from retrieval.extraction.csv_rows import Line, read_rows
from retrieval.extraction.decoding import decode
from retrieval.extraction.escapes import ENTITIES
from retrieval.extraction.html.flow import without_markup
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import Problem
from retrieval.extraction.records import faq_entry, labelled, names_a_faq
from retrieval.extraction.tables import (
    MAX_NAME_CHARACTERS,
    holds_units,
    looks_like_names,
    with_unit,
)

SAMPLE_ROWS = 50


def read(path: Path) -> Extraction:
    separator, rows = read_rows(unfenced(decode(path, ENTITIES)))
    sample = list(islice(rows, SAMPLE_ROWS))
    start = _table_start(sample)
    preamble = [Piece(" ".join(filter(None, line.cells))) for line in sample[:start]]
    names = _names(sample[start:])
    start += bool(names)
    if (
        names
        and len(sample) > start + 1
        and holds_units(sample[start].cells, sample[start + 1].cells)
    ):
        units = zip_longest(names, sample[start].cells[: len(names)], fillvalue="")
        names = [with_unit(name, unit) for name, unit in units]
        start += 1
    body = chain(sample[start:], rows)
    warnings: list[Problem] = []
    return assemble(chain(preamble, _records(body, names, separator, warnings)), warnings=warnings)


def _filled(line: Line) -> int:
    return sum(map(bool, line.cells))


def _table_start(sample: list[Line]) -> int:
    """Past the title and notes that people put above the header."""
    if not sample:
        return 0
    for index, line in enumerate(sample[:10]):
        if names_a_faq(line.cells):
            return index
    usual = Counter(map(_filled, reversed(sample))).most_common(1)[0][0]
    needed = min(usual, max(2, usual // 2 + 1))
    return next(index for index, line in enumerate(sample) if _filled(line) >= needed)


def _names(table: list[Line]) -> list[str]:
    if not table:
        return []
    cells = table[0].cells
    # With no rows below it, a line is a header only if it could hardly be anything else.
    is_terse = len(cells) > 2 and all(len(cell.split()) <= 2 for cell in cells)
    if not (names_a_faq(cells) or ((len(table) > 1 or is_terse) and looks_like_names(cells))):
        return []
    return [one_line(cell)[:MAX_NAME_CHARACTERS] for cell in cells]


def _records(
    lines: Iterable[Line], names: list[str], separator: str, warnings: list[Problem]
) -> Iterator[Piece]:
    for line in lines:
        cells = line.cells
        if cells == names:
            continue
        if names and any(cells[len(names) :]):
            # A separator typed inside a value; only in the last column is rejoining it right.
            last = len(names) - 1
            cells = [*cells[:last], _rejoined(cells[last:], separator)]
            if not warnings:
                warnings.append(Problem("extra_cells", {"line": line.number}))
        yield _record([without_markup(cell) for cell in cells], names)


def _rejoined(cells: list[str], separator: str) -> str:
    text = ""
    for cell in filter(None, cells):
        is_decimal = text[-1:].isdigit() and cell[0].isdigit()
        text += f"{separator}{'' if is_decimal else ' '}{cell}" if text else cell
    return text


def _record(cells: list[str], names: list[str]) -> Piece:
    fields = list(zip(names or [""] * len(cells), cells, strict=False))
    return Piece(faq_entry(fields) or labelled(fields), is_record=True)
