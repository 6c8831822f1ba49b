"""JSON and JSON Lines: objects become records, and the keys above them become headings."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from retrieval.extraction import limits
from retrieval.extraction.blocks import Extraction
from retrieval.extraction.cleaning import unfenced
from retrieval.extraction.decoding import decode
from retrieval.extraction.escapes import JSON_ESCAPES
from retrieval.extraction.html.flow import without_markup
from retrieval.extraction.outline import Piece, assemble
from retrieval.extraction.problems import refusal
from retrieval.extraction.records import TITLE_NAMES, Field, faq_entry, labelled, name_words

# Numbers stay as typed, so a price of 10.50 keeps its zero.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)
BETWEEN_VALUES = re.compile(r"[\s\ufeff\x1a\x1e\0]*")
# Keys that only say "here is the list".
WRAPPERS = {"data", "dados", "items", "itens", "results", "records", "rows", "entries", "value"}
WRAPPERS |= {"content", "conteudo", "faq", "faqs", "questions", "perguntas", "mainentity"}
LABEL_NAMES = TITLE_NAMES | {"category", "categoria", "section", "secao", "topic", "tema"}
# An object up to this size is read as one record, however it nests.
MAX_RECORD_CHARACTERS = 1_500


def read(path: Path) -> Extraction:
    values = list(_values(unfenced(decode(path, JSON_ESCAPES))))
    document = values[0] if len(values) == 1 else values
    _check_depth(document)
    title = _label(document, {"title", "titulo"}) if isinstance(document, dict) else None
    return assemble(_pieces(document, level=2), title[1] if title else "")


def _values(text: str) -> Iterator[Any]:
    """One value for JSON, and one a line for JSON Lines, whichever the file is named."""
    position = 0
    while (gap := BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise refusal("invalid_json", line=error.lineno, column=error.colno) from error
        yield value


def _children(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


def _check_depth(document: Any) -> None:
    layer = [document]
    for _ in range(limits.MAX_JSON_DEPTH + 1):
        layer = [child for value in layer for child in _children(value)]
    if layer:
        raise refusal("too_deep")


def _is_simple(value: Any) -> bool:
    """A single value, or a list of them."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) for item in items)


def _pieces(value: Any, level: int) -> Iterator[Piece]:
    if isinstance(value, dict):
        yield from _object(value, level)
    elif isinstance(value, list):
        for item in value:
            yield from _item(item, level)
    else:
        yield Piece(_text(value))


def _item(item: Any, level: int) -> Iterator[Piece]:
    if isinstance(item, list) and _is_simple(item):
        yield Piece(" | ".join(filter(None, map(_text, item))), is_record=True)
    elif not isinstance(item, dict):
        yield from _pieces(item, level)
    elif not _holds_faq(item) and _fits_a_record(item, text := labelled(_fields(item))):
        # The steps of a procedure, deep in a document, belong together; a catalogue's rows do not.
        yield Piece(text, is_record=level <= 3)
    elif _own_entry(item) is None and (label := _label(item, LABEL_NAMES)):
        yield Piece(label[1], level=level)
        yield from _object({key: item[key] for key in item if key != label[0]}, level + 1)
        yield Piece("", level=level)
    else:
        yield from _object(item, level)


def _fits_a_record(item: dict[str, Any], text: str) -> bool:
    return len(text) <= MAX_RECORD_CHARACTERS or all(map(_is_simple, item.values()))


def _object(value: dict[str, Any], level: int) -> Iterator[Piece]:
    if entry := _own_entry(value):
        yield Piece(entry, is_record=True)
        return
    answered = {key: each for key, each in value.items() if key.rstrip().endswith("?")}
    rest = {key: each for key, each in value.items() if key not in answered}
    yield Piece(labelled(_fields({key: each for key, each in rest.items() if _is_simple(each)})))
    for question, answer in answered.items():
        yield Piece(f"{question.strip()}\n{_text(answer)}", is_record=True)
    for key, each in rest.items():
        if not _is_simple(each):
            yield from _section(key, each, level)


def _section(key: str, value: Any, level: int) -> Iterator[Piece]:
    if "".join(name_words(key)) in WRAPPERS:
        yield from _pieces(value, level)
    elif _children(value):
        yield Piece(key, level=level)
        yield from _pieces(value, level + 1)
        yield Piece("", level=level)


def _own_entry(value: dict[str, Any]) -> str | None:
    simple = [(key, _text(each)) for key, each in value.items() if _is_simple(each)]
    # Only an answer may nest, as schema.org's does; "questions": […] is a list of entries.
    nested = [(key, "…") for key, each in value.items() if not _is_simple(each)]
    entry = faq_entry(simple + nested)
    if entry is None or entry.startswith("…\n"):
        return None
    return faq_entry(_fields(value)) if nested else entry


def _holds_faq(value: Any) -> bool:
    if isinstance(value, dict) and (_own_entry(value) or any(key.endswith("?") for key in value)):
        return True
    return any(map(_holds_faq, _children(value)))


def _label(value: dict[str, Any], names: set[str]) -> Field | None:
    for key, each in value.items():
        if isinstance(each, str) and each.strip() and " ".join(name_words(key)) in names:
            return key, _text(each)
    return None


def _fields(value: dict[str, Any]) -> list[Field]:
    # Keys such as "@type" and "$schema" are for programs.
    return [(key, _text(each)) for key, each in value.items() if not key.startswith(("@", "$"))]


def _text(value: Any) -> str:
    if isinstance(value, dict):
        fields = _fields(value)
        if len(fields) == 1 and fields[0][0] == "text":
            return fields[0][1]
        return labelled(fields, "; ")
    if isinstance(value, list):
        items = list(filter(None, map(_text, value)))
        is_short = _is_simple(value) and all(len(item) <= 30 for item in items)
        return ", ".join(items) if is_short else "".join(f"\n- {item}" for item in items)
    if isinstance(value, bool):
        return json.dumps(value)
    return without_markup(value or "")
