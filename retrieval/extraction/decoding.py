"""Turns a file's bytes into text."""

from pathlib import Path

import chardet

from retrieval.extraction.cleaning import CONTROLS, repair
from retrieval.extraction.problems import refusal

# What Portuguese and English are saved in. With more candidates, short files are misread.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman", "cp850"),
)


def decode(path: Path) -> str:
    data = path.read_bytes()
    guess = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
    # chardet names no encoding for text that starts like a binary format, as "BMW" does.
    text = data.decode(guess["encoding"] or "utf-8", errors="replace")
    if _is_binary(text):
        raise refusal("not_text")
    return repair(text)


def _is_binary(text: str) -> bool:
    sample = text[:65_536].rstrip("\0")
    return len(CONTROLS.findall(sample)) + sample.count("\ufffd") > max(3, len(sample) // 12)
