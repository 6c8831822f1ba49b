"""Tells an opinion, which needs no answer, from anything else that may come with a rating.

Each clause must have a word that is known to be an opinion or a courtesy, and none that asks for
something. So unfamiliar words tend to reopen the conversation, and not to lose a question.
"""

import re

from tenants.lib.text import fold

LONGEST_CLAUSE = 14  # words
LONGEST_NAME = 3
LONGEST_THANKS = 200  # characters


def _any_of(patterns: str) -> str:
    """An underscore stands for the space inside a phrase."""
    return rf"\b(?:{'|'.join(patterns.split()).replace('_', ' ')})\b"


THANKS = _any_of(r"""
    (?:muito_|mto_)?(?:o?brigad\w+|obg\w*|grat[oa]) agrade\w+ gratidao valeu vlw abracos? abs att
    atenciosamente cordialmente thanks?(?:_you)?(?:_(?:so|very)_much|_a_lot)? thx cheers
    (?:kind_|best_)?regards best sincerely
""")
COURTESY = f"{THANKS}|" + _any_of("""
    oi+e? ola opa bom_dia boa_tarde boa_noite tudo_bem tchau ate_mais de_nada ok blz beleza
    (?<!deu_)(?<!deu_tudo_)certo p(?:a)?ra_(?:voces?|vcs?)
    hi hello hey good_(?:morning|afternoon|evening) bye okay
""")
PRAISE = _any_of(r"""
    otim\w+ excelen\w+ perfeit\w+ maravilh\w+ incrive\w+ sensaciona\w+ fantastic\w* impecave\w+
    bom boa bons boas bem legal bacana top show massa joia demais melhor\w* parabens recomendo
    adorei amei gostei ador[ao]\w+ satisf\w+ feliz rapid\w+ agil agilidade eficien\w+ atencios\w+
    educad\w+ gentil gentis simpatic\w+ prestativ\w+ pacien\w+ querid\w+ clar[oa]s? objetiv\w+
    resolv(?:eu|eram|id[oa]) ajud(?:ou|aram) esclarec\w+ certinho tranquilo certeza merec\w+
    deu_(?:tudo_)?certo funcionou consegui entendi
    great good excellent perfect amazing awesome wonderful brilliant outstanding nice fine lovely
    loved? liked happy quick(?:ly)? fast helpful helped friendly kind polite patient efficient
    clear easy solved resolved sorted recommend\w* well_done keep_it_up worked got_it
""")
CRITICISM = _any_of(r"""
    regular razoavel medi(?:o|ano) mais_ou_menos normal ruim pessim\w+ horrive\w+ terrive\w+ pior
    frac[oa] lent[oa] demor(?:ou|aram|ad[oa]|a) gross\w+ confus[oa] insatisf\w+ decepc\w+ mal
    fair average decent better bad poor terrible awful horrible worst slow rude confusing unhelpful
    useless disappoint\w+ too_long
""")
OPINION = f"{PRAISE}|{CRITICISM}"
AROUND_THANKS = _any_of(r"""
    muit[oa] muitissimo mto mt mesmo super tudo toda todos e a o as os pel[oa]s? por sua seu
    viu ta entao foi voces? vcs? gente pessoal equipe moc[oa] amig[oa] de_novo novamente desde_ja
    ajuda atencao atendimento retorno resposta apoio suporte informac\w+ rapidez gentileza paciencia
    dia tarde noite trabalho semana fim_de_semana deus_(?:te_)?abencoe beijos? bjs?
    so very much many again all and for the your you everything that it was guys team have
    help support reply answer info information time patience appreciated? day weekend
""")
ASKS_OR_FROWNS = r"[?😡😠🤬🙄😒😤😞😢😭👎]"
# It asks for something, or tells of a matter that is not over.
NEEDS_AN_ANSWER = _any_of(r"""
    qual quais quando quant[oa]s? onde cade quem como(?!_sempre) por_que sera quer(?:o|ia|emos)
    gostaria precis\w+ posso consigo podem? (?:podia|poderia)m?(?!_(?:ser|ter|melhorar)) favor pfv
    duvida pergunta aguard\w+ esper(?:o|ando) ainda falt\w+ urgente procon atendente_humano
    me_\w+(?:e|em|a)(?<!ram) (?:mand|envi|lig|avis|verifi|confirm|mud|alter)(?:a|e|em|ar|que|car)
    cancel\w+ tro(?:car|que) devolv\w+ reembols\w+ estorn\w+ cobra\w+ quebr\w+ defeit\w+ errad\w+
    erro atras\w+ venc\w+ parou sumiu danific\w+ estrag\w+ rasg\w+ veio vieram agora
    (?:nao|nem|nunca|ninguem)(?!_(?:gostei|recomendo|foi_(?:bom|legal))) nada_(?:\w+_)?resolv\w+
    what when where who why how which (?:can|could|would|will|do|does|is|are)_(?:you|i|we|it|there)
    want need would_like please question waiting still yet missing urgent send call refund\w*
    return exchange charged broke\w* damaged wrong error late stopped now
    (?:not|never|\w+n't|cannot)(?!_(?:very_)?(?:bad|good|great|helpful|like|recommend))
""")
BETWEEN_CLAUSES = re.compile(
    r"[.,;:!…\n]+|\s[-–—]\s|\b(?:mas|por[eé]m|s[oó] que|e|but|and)\b", re.I
)


def is_courtesy(text: str) -> bool:
    """A greeting or a thanks, and nothing else."""
    rest, found = re.subn(COURTESY, "", _plain(text))
    return bool(found) and not _words(rest)


def is_thanks(text: str, names: str = "") -> bool:
    """Every word is a thanks, praise, a greeting, one of those names, or what joins them.

    Nobody will read it, so one unknown word is enough to take it for a message.
    """
    if len(text) > LONGEST_THANKS or re.search(ASKS_OR_FROWNS, text):
        return False
    plain = _plain(text)
    rest = _words(re.sub(f"{COURTESY}|{PRAISE}|{AROUND_THANKS}", " ", plain))
    return bool(re.search(THANKS, plain)) and set(rest) <= set(_words(fold(names)))


def is_remark(text: str, signer: str = "") -> bool:
    """Every clause is an opinion, a courtesy or a name. True of a text with no words."""
    plain = _plain(text)
    if "?" in plain or re.search(rf"{NEEDS_AN_ANSWER}|\d{{3}}|@", plain):
        return False
    clauses = [each for each in BETWEEN_CLAUSES.split(text) if _words(each)]
    if len(clauses) > 1 and re.search(THANKS, _plain(clauses[-2])) and _is_a_name(clauses[-1]):
        clauses.pop()
    return all(_is_opinion(each) or _is_signed(each, signer) for each in clauses)


def _is_opinion(clause: str) -> bool:
    is_short = len(_words(clause)) <= LONGEST_CLAUSE
    return is_short and bool(re.search(OPINION, _without_courtesy(clause)) or _thanks(clause))


def _without_courtesy(clause: str) -> str:
    """The "bom" of "bom dia" is no opinion of what follows it."""
    return re.sub(COURTESY, "", _plain(clause))


def _thanks(clause: str) -> bool:
    """It may say whom it thanks, or for what."""
    rest = _words(_without_courtesy(clause))
    says_for_what = bool(rest) and rest[0] in ("por", "pelo", "pela", "for", "a", "ao")
    is_thanks = re.search(THANKS, _plain(clause)) and (len(rest) <= 1 or says_for_what)
    return bool(is_thanks) or not rest


def _is_a_name(clause: str) -> bool:
    words = _words(clause)
    return len(words) <= LONGEST_NAME and all(word.istitle() for word in words)


def _is_signed(clause: str, signer: str) -> bool:
    return set(_words(fold(clause))) <= set(_words(fold(signer)))


def _plain(text: str) -> str:
    return " ".join(fold(text).replace("’", "'").split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text)
