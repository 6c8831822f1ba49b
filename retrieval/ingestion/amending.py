"""Lays an admin's edit of a file's text over what was read from the file.

So a corrected PDF or DOCX keeps its headings, pages and rows, and the file itself is untouched.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from retrieval.extraction import Block, Extraction

BREAK = "\n\n"
MIN_SHARE_KEPT = 0.5  # of a paragraph's words, for it to be the same one, edited
LONGEST_HEADING = 200


@dataclass(frozen=True)
class _Paragraph:
    text: str
    block: Block  # the one that it is part of, or that it heads
    depth: int  # of its section, or of the one that it opens
    is_heading: bool = False


def amend(extraction: Extraction, edited_text: str) -> Extraction:
    """`edited_text` is an edit of `extraction.text`."""
    blocks: list[Block] = []
    headings: list[str] = []
    previous = None
    for paragraph in _edited(list(_paragraphs(extraction)), _split(edited_text)):
        if paragraph.is_heading:
            headings[paragraph.depth - 1 :] = [paragraph.text]
        elif paragraph.block is previous:
            blocks[-1] = replace(blocks[-1], text=blocks[-1].text + BREAK + paragraph.text)
        else:
            above = tuple(filter(None, headings[: paragraph.depth]))
            blocks.append(replace(paragraph.block, text=paragraph.text, headings=above))
        previous = None if paragraph.is_heading else paragraph.block
    return replace(extraction, blocks=blocks)


def _split(text: str) -> list[str]:
    return [paragraph.strip("\n") for paragraph in text.split(BREAK) if paragraph.strip()]


def _paragraphs(extraction: Extraction) -> Iterator[_Paragraph]:
    previous: tuple[str, ...] = ()
    for block in extraction.blocks:
        for depth, heading in enumerate(block.headings, start=1):
            if block.headings[:depth] != previous[:depth]:
                yield _Paragraph(heading, block, depth, is_heading=True)
        for text in _split(block.text):
            yield _Paragraph(text, block, len(block.headings))
        previous = block.headings


def _edited(old: list[_Paragraph], new: list[str]) -> Iterator[_Paragraph]:
    """A deleted heading is yielded empty, since it still ends the section before it."""
    changes = SequenceMatcher(None, [paragraph.text for paragraph in old], new).get_opcodes()
    last = _Paragraph("", Block(""), 0)
    for _kind, start, end, new_start, new_end in changes:
        left, texts = old[start:end], new[new_start:new_end]
        is_one_for_one = len(left) == len(texts)
        for text in texts:
            place = 0 if is_one_for_one else _place_of(text, left)
            if place is None:  # a new paragraph goes with the one before it
                yield _Paragraph(text, replace(last.block), last.depth)
                continue
            yield from _deleted(left[:place])
            last, left = left[place], left[place + 1 :]
            if last.is_heading and len(text) > LONGEST_HEADING and text != last.text:
                yield from _deleted([last])
                yield _Paragraph(text, replace(last.block), last.depth)
            else:
                yield replace(last, text=text)
        yield from _deleted(left)


def _place_of(text: str, paragraphs: list[_Paragraph]) -> int | None:
    words = set(text.split())
    others = [set(paragraph.text.split()) for paragraph in paragraphs]
    shares = [len(words & theirs) / max(len(words), len(theirs)) for theirs in others]
    return shares.index(max(shares)) if shares and max(shares) >= MIN_SHARE_KEPT else None


def _deleted(paragraphs: list[_Paragraph]) -> list[_Paragraph]:
    return [replace(paragraph, text="") for paragraph in paragraphs if paragraph.is_heading]
