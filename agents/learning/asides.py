"""Drops what an operator says to one customer at one moment, which has no place in an article.

That is asking them to wait, asking them something, introducing oneself, and signing off.
"""

from collections.abc import Set

import regex

from agents.learning.courtesies import without_courtesies
from agents.learning.names.parts import PARTICLES
from agents.learning.redaction import MARKS, NAME
from retrieval.language.sentences import split_sentences
from tenants.lib.text import fold

LONGEST_SIGNATURE = 10  # words
TEAM_WORDS = frozenset(
    {"equipe", "atendimento", "suporte", "sac", "team", "support", "service", "care"}
)

# The openings of whole clauses, without accents.
_WAITING = r"""
    (?:(?:so|apenas|mais|aguarde|aguarda|espere|espera|me\ d[ae]|just|give\ me|wait)\ )*
    (?:um|uma|1|a|one)\ (?:moment\w*|minut\w*|instant\w*|segund\w*|sec|second|pouquinho)
    (?:\W*$|\ (?:que|enquanto|por|pra|para|e|while|and|to|please)\b)
    | (?:eu\ |ja\ )?(?:vou|irei|deixa|deixe|estou|to)(?:[ -](?:eu|me|so|ja|la))*
      \ (?:verific|confer|chec|consult|confirm|pergunt|olh|ver\b|vendo\b|dar\ uma\ olhad)\D*$
    | (?:e\ )?ja\ (?:te\ |lhe\ )?(?:retorno|volto|respondo|vejo|verifico|falo|digo)\b
    | pera(?:\ ?a)?i\ que\b
    | (?:pera(?:\ ?a)?i|aguard[ae](?:\ ai)?|verifiquei\ aqui|consultei\ aqui)\W*$
    | (?:let\ me|i.?ll|i\ will|i.?m(?:\ going\ to)?|i\ am)(?:\ just|\ quickly)?
      \ (?:check|look|see|find\ out|ask|confirm|verify|get\ back|be\ right)\D*$
    | (?:please\ )?(?:bear\ with|hold\ on\W*$|hang\ on\W*$)
    | (?:obrigad[oa]|thanks|thank\ you)\ (?:por|pel[ao]|for)\b
"""
_INTRODUCING = rf"""
    (?:aqui\ (?:e|quem\ fala\ e)|sou|this\ is|i.?m|i\ am)\ (?:[oa]\ )?{NAME}
    | (?:aqui\ (?:e|quem\ fala\ e)\ [oa]|meu\ nome\ e|me\ chamo|my\ name\ is)\b
"""
_CLOSING = r"""
    qualquer\ (?:outra\ )?(?:duvida|coisa)
      (?:\W*$|\ (?:e\ so|estou|estamos|fico|me|nos|pode)\b)
    | (?:se\ precisar|precisando)(?:\ de)?(?:\ mais)?(?:\ algo|\ alguma\ coisa|\ ajuda)?\W*$
    | (?:e\ )?so\ (?:me\ |nos\ )?(?:chamar|falar|avisar)(?:\ aqui)?\W*$
    | (?:estou|estamos|fico|ficamos|sigo|seguimos)\ (?:a\ (?:sua\ )?disposicao|por\ aqui)
    | espero\ ter\ ajudado | conte\ (?:comigo|conosco) | boas\ compras
    | tenha\ uma?\ (?:bo|otim|exc)
    | (?:please\ )?let\ (?:me|us)\ know(?:\W*$|\ if\ (?:you\ (?:need|have)|there|that|this|i))
    | if\ you\ (?:need|have)\ any(?:thing\ else|\ (?:other\ |more\ |further\ )?questions)\W*$
    | (?:i\ )?hope\ (?:this|that|it)\ helps | have\ a\ (?:nice|good|great|lovely)
    | happy\ to\ help
"""
_ASIDE = regex.compile("|".join([_WAITING, _INTRODUCING, _CLOSING]), regex.VERBOSE)
_REQUEST = regex.compile(
    r"(?:por favor,? |please )?"
    r"(?:me (?:pass|mand|inform|envi|confirm|di[gz])\w* |(?:send|give) me )"
)
_AFFILIATION = regex.compile(r"(?:aqui )?(?:d[ao]|from) \D{1,40}$")  # "…, da equipe Aurora."
_CLAUSE_END = regex.compile(r"(?<=[,;:]\h+)(?=\S)")
_VALEDICTION = regex.compile(
    r"(?<=^|[.!?)]\h+|\n\h*)(?:um\h|grande\h|(?:kind|best|warm)\h)?"
    r"(?:at\.?te?|atenciosamente|cordialmente|abra[çc]os?|abs|beijos?|bjs?|grat[oa]|obrigad[oa]"
    r"|regards|wishes|cheers|sincerely|best(?=,)|thanks|thank\hyou)\b",
    regex.IGNORECASE,
)
_SIGNATURE_START = regex.compile(r"\n|(?<=[.!?])\h+")
_WORDS = regex.compile(rf"[\p{{L}}\d]+|[{MARKS}]")


def without_asides(marked: str, signer: str = "") -> str:
    """For a reply from `Person.mark`. `signer` is its author's name."""
    unsigned = _unsigned(marked.strip(), {fold(word) for word in _WORDS.findall(signer)})
    lines = [_without_asides(line) for line in unsigned.splitlines()]
    text = without_courtesies("\n".join(lines))
    for sentence in reversed(split_sentences(text)):
        if not sentence.endswith("?"):
            break
        text = text.removesuffix(sentence).rstrip()
    return text


def _without_asides(line: str) -> str:
    sentences = split_sentences(line)
    kept = [_kept_of(sentence) for sentence in sentences]
    return line if kept == sentences else " ".join(filter(None, kept))


def _kept_of(sentence: str) -> str:
    clauses = _CLAUSE_END.split(sentence)
    is_aside = [bool(_ASIDE.match(fold(clause))) for clause in clauses]
    kept = [
        clause
        for clause, goes, follows_one in zip(clauses, is_aside, [False, *is_aside], strict=False)
        if not goes and not (follows_one and _AFFILIATION.match(clause))
    ]
    text = "".join(kept).rstrip()
    if _REQUEST.match(fold(text)) or not without_courtesies(text):
        return ""
    if kept == clauses:
        return sentence
    text = regex.sub(r"[,;:]$", ".", text)
    return text[:1].upper() + text[1:]


def _unsigned(text: str, signer: Set[str]) -> str:
    for valediction in _VALEDICTION.finditer(text):
        if _is_a_name(text[valediction.end() :], signer):
            return text[: valediction.start()]
    for start in _SIGNATURE_START.finditer(text):
        rest = text[start.end() :]
        words = {fold(word) for word in _WORDS.findall(rest)}
        before = text[: start.start()].rstrip()
        if before.endswith(":") or (rest.startswith("- ") and "\n- " in before):
            continue  # a list
        if (rest.startswith(tuple("—–~-")) or words & {NAME, *signer, *TEAM_WORDS}) and _is_a_name(
            rest, signer
        ):
            return text[: start.start()]
    return text


def _is_a_name(text: str, signer: Set[str]) -> bool:
    """Such as "Bia, da equipe Aurora", or nothing at all."""
    words = _WORDS.findall(text)
    allowed = {*MARKS, *signer, *TEAM_WORDS, *PARTICLES, "from", "at", "loja", "customer"}
    is_lone_word = len(words) == 1 and words[0].isalpha()
    return is_lone_word or (
        len(words) <= LONGEST_SIGNATURE
        and all(word[0].isupper() or fold(word) in allowed for word in words)
    )
