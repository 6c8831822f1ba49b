"""The one form in which a query is searched and recorded."""

import unicodedata

_MARKUP = frozenset("<>{}[]\\")
_INVISIBLE_CATEGORIES = frozenset({"Cc", "Cf", "Cs", "Co"})
# These draw nothing, though Unicode files them as letters, marks or symbols.
_BLANKS = frozenset(
    "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
    + "".join(map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)]))
)


def normalize_query(text: str) -> str:
    """Accents stay, because the models read them; keyword terms fold them on their own."""
    visible = "".join(" " if char in _MARKUP else char for char in text if not _is_invisible(char))
    return unicodedata.normalize("NFC", " ".join(visible.lower().split()))


def _is_invisible(char: str) -> bool:
    if char.isspace():
        return False
    return char in _BLANKS or unicodedata.category(char) in _INVISIBLE_CATEGORIES
