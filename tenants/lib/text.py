import hashlib
import re
import unicodedata

LONGEST_ID = 255
_UNSTORABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")


def storable(text: str) -> str:
    """Drops NUL and other control bytes, and turns half of a surrogate pair into U+FFFD."""
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return _UNSTORABLE.sub("", whole)


def fold(text: str) -> str:
    """Lower case and without accents, for comparing words. Stored search terms depend on it."""
    return _ACCENTS_AND_INVISIBLES.sub("", unicodedata.normalize("NFKD", text).casefold())


def bounded_id(text: str) -> str:
    """Another service's id, or its hash if it is too long for our columns."""
    return text if len(text) <= LONGEST_ID else hashlib.sha256(text.encode()).hexdigest()
