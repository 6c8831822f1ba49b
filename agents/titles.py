"""No model is shown the title of a document that is not public as part of its text."""

import re
from dataclasses import replace

from retrieval.chunking import HEADING_SEPARATOR
from retrieval.search import Hit
from tenants.lib.text import fold
from tenants.models import Classification

# A heading may add this many characters to the title, as "(internal)" does, and still be it.
LONGEST_ADDITION = 16


def without_private_title(hit: Hit) -> Hit:
    """A document's first heading is often its title again, and leads each of its passages."""
    if hit.classification == Classification.PUBLIC:
        return hit
    titles = {_comparable(hit.title), _comparable(re.sub(r"\.\w{2,8}$", "", hit.title))} - {""}

    def is_title(text: str) -> bool:
        words, is_sentence = _comparable(text), text.rstrip().endswith(".") or ":" in text
        longest = 0 if is_sentence else LONGEST_ADDITION
        return any(
            f"{words} ".startswith(f"{each} ") and len(words) - len(each) <= longest
            for each in titles
        )

    def stripped(line: str) -> str:
        parts = [] if _comparable(line) in titles else line.split(HEADING_SEPARATOR)
        return HEADING_SEPARATOR.join(part for part in parts if not is_title(part))

    lines = [stripped(line) for line in hit.text.split("\n") if stripped(line) or not line]
    return replace(hit, section=stripped(hit.section), text="\n".join(lines).strip())


def _comparable(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))
