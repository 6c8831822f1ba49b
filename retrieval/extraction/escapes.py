r"""Finds double encoding that is written as escapes: "\u00c3\u00a9" or "&Atilde;&copy;" for "é".

A file is repaired once, before it is parsed, so these must be in plain sight by then.
"""

import html
import re

from ftfy.chardata import UTF8_DETECTOR_RE

ENTITY_NAME = r"(?:[a-zA-Z]\w{1,7}|#\d{2,6}|#[xX][0-9a-fA-F]{2,5});"
CODE_POINT = re.compile(r"\\u([0-9a-fA-F]{4})")


class Escapes:
    def __init__(self, pattern: str) -> None:
        self.escape = re.compile(pattern)
        # Some programs escape only a few characters, as in "Ã&nbsp;".
        self.run = re.compile(rf"[^\0-\x7f]{{0,3}}(?:{pattern})(?:{pattern}|[^\0-\x7f]){{0,500}} ?")

    def expose_double_encoding(self, text: str) -> str:
        """All other escapes stay as they are, for the format's parser."""
        return self.run.sub(self._exposed, text) if self.escape.search(text) else text

    def _exposed(self, run: re.Match[str]) -> str:
        plain = self.escape.sub(_character, run[0])
        return plain if UTF8_DETECTOR_RE.search(plain) else run[0]


def _character(escape: re.Match[str]) -> str:
    character = html.unescape(CODE_POINT.sub(lambda code: chr(int(code[1], 16)), escape[0]))
    # Below this range a character may be syntax; above it, none comes of double encoding.
    return character if "\x80" <= character <= "\u2122" else escape[0]


ENTITIES = Escapes(f"&{ENTITY_NAME}")
JSON_ESCAPES = Escapes(rf"(?:&|\\u0026){ENTITY_NAME}|(?<!\\)\\u[0-9a-fA-F]{{4}}")
