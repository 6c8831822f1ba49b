"""Names that nothing announces, told by where they stand."""

from collections.abc import Iterator

import regex

from agents.learning.names.parts import (
    FIRST_NAMES,
    FIRST_PART,
    ORDINARY,
    SURNAMES,
    is_capitalised,
    is_ordinary,
    name_from,
    spellings,
)
from tenants.lib.text import fold

_LABELLED = regex.compile(
    r"\h{1,3}(?:aqui|here|falando|speaking)\h?(?:[^\w\h?]|$)"
    r"|[\h,;(\p{Pd}]{1,4}(?:(?:meu\h)?cpf\b[^\d\n]{0,4}\d|\d{3}\.?\d{3}\.?\d{3}-?\d\d\b)",
    regex.IGNORECASE,
)
_CLAUSE_START = regex.compile(r"(?<=(?:^|[^\w\h'’/@-]|\h-)\h{0,3})")
_AFTER_A_PROPER_NOUN = regex.compile(r"(?<=\p{Ll}\h\p{Lu}\p{Ll}{1,30},\h)")
_BEFORE_A_PERSON = regex.compile(
    r"(?<=\b(?:sim|não|nada|claro|certo|ok|bem|obrigad[oa]|valeu|oi|olá|ola|dia|tarde|noite|sou"
    r"|att|abs|nome\hde|(?:com|para|pra|sou|é)\h[oa]|pra|para|com|d[ao]|pel[ao]"
    r"|yes|thanks|you|hi|hello|hey|for|to|with|is|am|I['’]?m|it['’]s)\h{1,3})",
    regex.IGNORECASE,
)
_PLACES = regex.compile(r"jo[aã]o\hpessoa|paulo\hafonso|francisco\hmorato", regex.IGNORECASE)


def names_in(text: str, known: frozenset[str], hints: frozenset[str]) -> set[str]:
    """The rest of a known name, and likely names where a person would stand."""
    return {spelling for name in set(_uncued(text, known, hints)) for spelling in spellings(name)}


def _uncued(text: str, known: frozenset[str], hints: frozenset[str]) -> Iterator[str]:
    for match in FIRST_PART.finditer(text):
        word, start = fold(match[0]), match.start()
        is_proper = is_capitalised(match[0]) and not is_ordinary(word)
        is_likely = word in FIRST_NAMES or (is_proper and word in hints)
        if (word not in known and is_ordinary(word)) or _PLACES.match(text, start):
            continue
        opens_clause = _CLAUSE_START.match(text, start)
        if not (opens_clause or is_likely or word in known):
            continue
        parts, end = name_from(text, match)
        if word in known:
            is_name = is_proper or is_likely
        elif is_likely:
            is_name = bool(
                (opens_clause and not _AFTER_A_PROPER_NOUN.match(text, start))
                or _BEFORE_A_PERSON.match(text, start)
                or any(fold(part) in SURNAMES or fold(part) in known for part in parts[1:])
            ) and (bool(opens_clause) or not _follows_a_proper_noun(text, start))
        else:
            is_name = len(parts) > 1 and bool(_LABELLED.match(text, end))
        if is_name:
            yield " ".join(parts)


def _follows_a_proper_noun(text: str, start: int) -> bool:
    """As in "Rua Maria Prado"."""
    before = "".join(text[max(0, start - 32) : start].split()[-1:])
    return is_capitalised(before) and fold(before) not in ORDINARY - {"rua", "sao", "loja"}
