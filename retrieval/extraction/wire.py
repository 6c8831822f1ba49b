"""How the child hands its result back: JSON lines, since a pickle from it could run code."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from typing import IO, Any

from retrieval.extraction.blocks import Block, Extraction
from retrieval.extraction.problems import ExtractionError, Problem
from retrieval.extraction.scans import NeedsOcr


def dump(result: Extraction | Problem | NeedsOcr, output: IO[bytes]) -> None:
    for line in _lines(result):
        output.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")
    output.flush()


def _lines(result: Extraction | Problem | NeedsOcr) -> Iterator[Any]:
    if isinstance(result, NeedsOcr):
        yield {"needs_ocr": result.pages}
        return
    if isinstance(result, Problem):
        yield {"refusal": asdict(result)}
        return
    yield {"title": result.title, "warnings": [asdict(warning) for warning in result.warnings]}
    for headings, blocks in groupby(result.blocks, key=lambda block: block.headings):
        yield {"headings": headings}
        yield from ([block.text, block.page, block.is_record] for block in blocks)


def load(source: IO[bytes]) -> Extraction:
    summary = json.loads(source.readline())
    if "refusal" in summary:
        raise ExtractionError(Problem(**summary["refusal"]))
    if "needs_ocr" in summary:
        raise NeedsOcr(summary["needs_ocr"])
    blocks = []
    headings: tuple[str, ...] = ()
    for line in map(json.loads, source):
        if isinstance(line, dict):
            headings = tuple(line["headings"])
        else:
            text, page, is_record = line
            blocks.append(Block(text, headings, page, is_record))
    return Extraction(summary["title"], blocks, [Problem(**each) for each in summary["warnings"]])
