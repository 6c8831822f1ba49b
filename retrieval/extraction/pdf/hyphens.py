"""Tells a hyphen that only breaks a word from one that is part of it."""

import re
from collections.abc import Iterable

# Stands for a hyphen at the end of a line, until the whole document has been seen.
BREAK = "\ufffe"
BROKEN = re.compile(rf"\b(\w+){BREAK}(?=(\w+))")
COMPOUND = re.compile(r"\b(\w+)-(?=(\w+))")
ALWAYS_HYPHENATED = re.compile(
    r"(?:e|pós|pré|pró|recém|vice|guarda|self|well|non|third)-\w+"
    r"|\w+-(?:feiras?|lhes?|vind[oa]s?|friendly|based|free)"
    # Portuguese pronouns after a verb: "devolvê-lo", "aplica-se".
    r"|\w+[áêô]-l[oa]s?|[a-z]{3,}[aemru]-se"
)
NEVER_HYPHENATED = {"prédio", "prévio", "prévia", "próprio", "própria", "próximo", "próxima"}


def run_on(line: str, following: str) -> str:
    """The line, ended so that the following one can be added to it."""
    if not line.endswith("-") or not line[-2:-1].isalnum():
        return f"{line} "
    # Portuguese typesetting repeats a true hyphen on the next line.
    if following.startswith("-") and following[1:2].isalpha() and following[1:3] != "R$":
        return line[:-1]
    # A minus sign opens a number of its own.
    if following.startswith("-"):
        return f"{line} "
    is_word = line[-2].isalpha() and following[0].isalpha()
    return line[:-1] + BREAK if is_word else line


class Hyphenation:
    def __init__(self, texts: Iterable[str]) -> None:
        self.compounds = {
            f"{one}-{other}".lower()
            for text in texts
            if "-" in text
            for one, other in COMPOUND.findall(text)
            if one.isalpha() and other.isalpha()
        }

    def resolve(self, text: str) -> str:
        return BROKEN.sub(self._joint, text) if BREAK in text else text

    def _joint(self, match: re.Match[str]) -> str:
        start, end = match.groups()
        word = f"{start}-{end}".lower()
        is_compound = (
            word in self.compounds
            or start[-1].isupper() != end[0].isupper()
            or any(map(str.isdigit, word))
            or (ALWAYS_HYPHENATED.fullmatch(word) and word.replace("-", "") not in NEVER_HYPHENATED)
        )
        return f"{start}-" if is_compound else start
