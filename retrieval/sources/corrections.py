"""Carries an admin's correction of a page over to the page's next text."""

import tempfile
from difflib import SequenceMatcher
from pathlib import Path

from retrieval.extraction import ExtractionError, extract
from retrieval.ingestion.amending import BREAK
from retrieval.models import Revision
from tenants.lib.storage import on_disk


def carried_over(revision: Revision, content: bytes) -> str:
    """The new content's text with the revision's corrections, or "" if none still applies."""
    try:
        with on_disk(str(revision.file.name)) as path:
            old = extract(path, revision.filename).text
        with tempfile.NamedTemporaryFile() as file:
            file.write(content)
            file.flush()
            new = extract(Path(file.name), revision.filename).text
    except ExtractionError:
        return ""
    merged = merge(*(text.split(BREAK) for text in (old, revision.edited_text, new)))
    return "" if merged == new.split(BREAK) else BREAK.join(merged)


def merge(old: list[str], corrected: list[str], new: list[str]) -> list[str]:
    """By paragraph. Where the website has rewritten a corrected one, the website is right."""
    place_in_new = {
        block.a + offset: block.b + offset
        for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
        for offset in range(block.size)
    }
    merged = [[paragraph] for paragraph in new]
    opening: list[str] = []
    edits = SequenceMatcher(None, old, corrected, autojunk=False).get_opcodes()
    for kind, start, end, own_start, own_end in edits:
        ours = corrected[own_start:own_end]
        places = [place_in_new[each] for each in range(start, end) if each in place_in_new]
        if kind == "insert":
            before = [place_in_new[each] for each in range(start) if each in place_in_new]
            (merged[before[-1]] if before else opening).extend(ours)
        elif kind == "replace" and len(ours) == end - start:
            for each, paragraph in enumerate(ours, start):
                if each in place_in_new:
                    merged[place_in_new[each]] = [paragraph]
        elif kind == "delete" or (kind == "replace" and len(places) == end - start):
            for place in places:
                merged[place] = ours if place == places[0] else []
    return opening + [paragraph for group in merged for paragraph in group]
