"""Drops the greetings, introductions and sign-offs around what a message has to say.

It goes by words, since pages use it and the web process loads no model.
"""

import regex

from agents.learning.redaction import MARKS
from tenants.lib.text import fold

# A clause with one of these, or with a mark, is a courtesy if the rest of it is only FILLER.
CUES = frozenset(
    """oi ola bom boa tudo obrigado obrigada obg valeu disponha abraco abracos att atenciosamente
    momento minuto minutinho instante aguarde verificar verificando disposicao ajudo ajudar
    prezado prezada desculpe desculpa imagina hi hello hey dear morning afternoon evening thanks
    thank welcome regards cheers moment minute sec checking let anything sorry apologies
    """.split()  # noqa: SIM905
)
FILLER = CUES | frozenset(
    """a o e eh de da do com em por para pra pela pelo um uma so ja eu me te meu minha seu sua voce
    vc aqui sou chamo nome completo cpf telefone celular cel fone whatsapp zap numero email mail
    sr sra dona senhor senhora dia tarde noite bem muito favor vou estou fico ficamos mais algo
    alguma coisa posso isso contato espera demora tenha otimo i m am s re is it this that here
    there my your you name full phone number mobile address and good one just please for the so
    very much best kind can help with else check out waiting wait reaching contacting us mr mrs ms
    """.split()  # noqa: SIM905
)
STOCK_CLAUSES = frozenset({"de nada", "por nada", "no problem", "how are you"})

_CLAUSE_END = regex.compile(r"(?<=[,;:.!?]\h+)(?=\S)")
_WORDS = regex.compile(rf"[\p{{L}}\d]+|[{MARKS}]")
_VOCATIVE = regex.compile(rf",\h[{MARKS[0]}](?=[,.!?]|$)")


def without_courtesies(marked: str) -> str:
    """For a text from `Person.mark`. Only the two ends of each line are trimmed."""
    lines = [_trimmed(line) for line in marked.splitlines()]
    return regex.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _trimmed(line: str) -> str:
    clauses = _CLAUSE_END.split(_VOCATIVE.sub("", line))
    kept = [place for place, clause in enumerate(clauses) if not _is_courtesy(clause)]
    if not kept:
        return ""
    text = "".join(clauses[kept[0] : kept[-1] + 1]).rstrip()
    if kept[-1] < len(clauses) - 1:
        text = text.rstrip(",;:")
    return text[:1].upper() + text[1:] if kept[0] else text


def _is_courtesy(clause: str) -> bool:
    words = _WORDS.findall(fold(clause))
    plain = [word for word in words if word not in MARKS]
    has_cue = len(plain) < len(words) or not CUES.isdisjoint(plain)
    return (has_cue and FILLER.issuperset(plain)) or " ".join(plain) in STOCK_CLAUSES
