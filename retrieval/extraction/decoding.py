"""Turns a file's bytes into text."""

from pathlib import Path

import chardet

from retrieval.extraction.cleaning import CONTROLS, repair
from retrieval.extraction.escapes import Escapes
from retrieval.extraction.problems import refusal

# What Portuguese and English are saved in. With more candidates, short files are misread.
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "mac-roman", "cp850"),
)
# chardet obeys the charset that a page declares only if it is among the candidates.
WEB_ENCODINGS = (
    *ENCODINGS,
    *(f"iso8859-{part}" for part in (*range(1, 11), *range(13, 17))),
    *(f"cp{page}" for page in (866, 874, 932, 949, *range(1250, 1259))),
    *("koi8-r", "koi8-u", "mac-cyrillic", "tis-620"),
    *("big5", "gb18030", "euc-jp", "euc-kr", "iso-2022-jp", "shift_jis"),
)


def decode(
    path: Path, escapes: Escapes | None = None, encodings: tuple[str, ...] = ENCODINGS
) -> str:
    """The file's text, repaired. `escapes` are those of its format."""
    data = path.read_bytes()
    guess = chardet.detect(data, max_bytes=len(data), include_encodings=encodings)
    # chardet names no encoding for text that starts like a binary format, as "BMW" does.
    text = data.decode(guess["encoding"] or "utf-8", errors="replace")
    if _is_binary(text):
        raise refusal("not_text")
    return repair(escapes.expose_double_encoding(text) if escapes else text)


def _is_binary(text: str) -> bool:
    sample = text[:65_536].rstrip("\0")
    return len(CONTROLS.findall(sample)) + sample.count("\ufffd") > max(3, len(sample) // 12)
