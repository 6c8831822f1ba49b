"""Cuts a document's blocks into the passages that are searched and quoted."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from retrieval.extraction.blocks import Block
from retrieval.language.sentences import sentence_spans

# Lengths in characters. Prose is cut between the first two, which is about what the embedder
# reads; a record or a single sentence stays whole up to the third.
_SHORTEST_CUT = 350
_LONGEST_CUT = 750
_LONGEST_WHOLE = 1500
_LONGEST_LEAD = 200

HEADING_SEPARATOR = " › "
_FILE_EXTENSION = re.compile(
    r"\.(?:pdf|docx?|pptx|xlsx?|ods|html?|md|markdown|txt|jsonl?|csv|tsv|png|jpe?g|webp|tiff?)$",
    re.I,
)
_IDENTIFIER = re.compile(r"(?:[a-z]|doc|id)?[\d\W_]*|(?=.*\d)[\da-f-]{8,}", re.I)
# Indexing turns raised digits into plain ones, which would make 101 of "10¹".
_RAISED = "⁰¹²³⁴-⁹₀-₉"
_BESIDE_A_MARK = re.compile(rf"(?<=[0-9])(?=[{_RAISED}])|(?<=[{_RAISED}])(?=[0-9])")


@dataclass(frozen=True)
class Passage:
    text: str
    section: str
    page: int | None


@dataclass(frozen=True)
class _Piece:
    """A sentence, or part of an endless one, and the space that follows it."""

    text: str
    gap: str


def split_passages(blocks: Iterable[Block]) -> Iterator[Passage]:
    runs = groupby(blocks, key=lambda block: (block.headings, block.page, block.is_record))
    for (headings, page, are_records), run in runs:
        section = _section(headings)
        texts = (block.text.strip() for block in run)
        bodies = _split_records(texts) if are_records else _split_prose(texts)
        for body in bodies:
            yield Passage(f"{section}\n{body}" if section else body, section, page)


def indexed_text(title: str, passage_text: str) -> str:
    """What the models and the keyword index read: the passage, led by a title that adds to it."""
    title = _BESIDE_A_MARK.sub(" ", readable_title(title))
    passage_text = _BESIDE_A_MARK.sub(" ", passage_text)
    first_line = passage_text.partition("\n")[0]
    if not title or title.casefold() in first_line.casefold().split(HEADING_SEPARATOR):
        return passage_text
    return f"{title}\n{passage_text}"


def readable_title(title: str) -> str:
    name, is_file_name = _FILE_EXTENSION.subn("", title.strip()[:_LONGEST_LEAD])
    if _IDENTIFIER.fullmatch(name):
        return ""
    return " ".join((re.sub(r"_|-(?!\d)", " ", name) if is_file_name else name).split())


def _section(headings: tuple[str, ...]) -> str:
    names = [name for heading in headings if (name := " ".join(heading.split()))]
    # The nearest heading says most about the passage, so outer ones go first.
    while len(names) > 1 and len(HEADING_SEPARATOR.join(names)) > _LONGEST_LEAD:
        del names[0]
    return HEADING_SEPARATOR.join(names)[:_LONGEST_LEAD].rstrip()


def _split_records(records: Iterable[str]) -> Iterator[str]:
    for record in filter(None, records):
        if len(record) <= _LONGEST_WHOLE:
            yield record
            continue
        lead, _, rest = record.partition("\n")
        if len(lead) > _LONGEST_LEAD:
            lead_end = min(next(sentence_spans(lead))[1], _cut_at_space(lead, 0, _LONGEST_LEAD))
            lead, rest = lead[:lead_end], record
        for part in _split_prose([rest], longest=_LONGEST_WHOLE - len(lead) - 1):
            yield part if part.startswith(lead) else f"{lead}\n{part}"


def _split_prose(paragraphs: Iterable[str], longest: int = _LONGEST_WHOLE) -> Iterator[str]:
    pending: list[_Piece] = []
    length = 0
    for paragraph in paragraphs:
        for piece in _pieces(paragraph, longest):
            pending.append(piece)
            length += len(piece.text) + len(piece.gap)
            while len(pending) > 1 and length > _LONGEST_CUT:
                count = _pieces_before_cut(pending, longest)
                yield _join(pending[:count])
                pending = pending[count:]
                length = sum(len(kept.text) + len(kept.gap) for kept in pending)
    if pending:
        yield _join(pending)


def _pieces_before_cut(pieces: list[_Piece], longest: int) -> int:
    """Prefer a paragraph's end, then a line's, and break ties by a hash of the sentence.

    A cut chosen by content falls in the same place after an edit further up, where filling each
    passage to the brim would shift every later one and have them all embedded again.
    """
    choices = []
    length = 0
    for count, piece in enumerate(pieces[:-1], start=1):
        length += len(piece.text) + len(piece.gap)
        if length >= _SHORTEST_CUT:
            fingerprint = zlib.crc32(piece.text.encode(errors="ignore"))
            choices.append((piece.gap.count("\n"), fingerprint, count))
    if choices:
        return max(choices)[-1]
    # A short opening stays with the long sentence that it introduces.
    return len(pieces) if length + len(pieces[-1].text) <= longest else len(pieces) - 1


def _pieces(paragraph: str, longest: int) -> Iterator[_Piece]:
    spans = list(sentence_spans(paragraph))
    for index, (start, end) in enumerate(spans, start=1):
        if end - start > longest:
            while end - start > _LONGEST_CUT:
                cut = _cut_at_space(paragraph, start, _LONGEST_CUT)
                if part := paragraph[start:cut].strip():
                    yield _Piece(part, " ")
                start = cut
        breaks = paragraph.count("\n", end, spans[index][0]) if index < len(spans) else 2
        yield _Piece(paragraph[start:end].strip(), "\n" * min(breaks, 2) or " ")


def _cut_at_space(text: str, start: int, length: int) -> int:
    space = text.rfind(" ", start + length // 2, start + length)
    return space if space != -1 else start + length


def _join(pieces: list[_Piece]) -> str:
    return "".join(piece.text + piece.gap for piece in pieces).rstrip()
