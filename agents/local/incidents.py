"""Tells a report of what happened to this customer's order from a question about the rules."""

import re
from collections.abc import Sequence

import numpy as np

from agents.local.candidates import Candidate
from agents.local.intents import ASKS, Intent, Remark
from agents.local.question import phrases_in
from agents.local.vectors import embed
from retrieval.language.chat_spelling import spell_out
from retrieval.language.glossary import concepts_of
from tenants.lib.text import fold

HAPPENED = re.compile(
    r"\b(?:veio|vieram|chegou|chegaram|recebi|mandaram|enviaram|entregaram|cobraram|faltou"
    r"|came|arrived|received|turned up|showed up|sent me|was delivered|was charged"
    r"|que (?:eu )?comprei|i (?:just )?bought"
    r"|(?:meu|minha|my) (?:pedido|encomenda|entrega|compra|pacote|order|parcel|package|delivery))\b"
)
# These need no word for the trouble.
WENT_WRONG = re.compile(
    r"\b(?:pedi|comprei|encomendei)\b.{1,60}\b(?:e|mas|so) (?:\w+ )?"
    r"(?:mandaram|enviaram|veio|vieram)"
    r"|\b(?:devolvi|paguei|comprei|cancelei)\b.{1,90}\b(?:ainda|ate agora|ate hoje) (?:nao|nada)"
    r"|\b(?:consta|diz|aparece|como) entregue\b.{0,9}\b(?:mas|e|so que)\b"
    r"|\b(?:meu|minha|my) (?:pedido|encomenda|order|parcel|package)\b.{1,20}\b(?:parad|sumiu|stuck)"
    r"|\bi (?:ordered|bought)\b.{1,60}\b(?:and|but) (?:\S+ ){0,2}(?:got|sent|received) (?!it\b)"
    r"|\b(?:returned|paid|ordered|cancelled)\b.{1,90}\bstill (?:no|not|haven|hasn|nothing)"
    r"|\b(?:says|shows|marked)(?: as| it was)? delivered\b.{0,9}\b(?:but|and|yet)\b"
    r"|\b(?:no|not|n't) [^.?]{1,30}\bin the (?:box|bag|package|parcel)\b(?![^.]*\?)"
)
DEALINGS = re.compile(
    r"\b(?:comprei|pedi|paguei|devolvi|abri a caixa|entregador|motoboy|transportadora|debitaram"
    r"|i ordered|i paid|unboxed|just opened|courier|the driver|sent .{1,30}back|charged|billed"
    r"|you(?:'ve| have)? (?:sent|taken|took))\b"
)
AMISS = re.compile(
    r"\b(?:nao|nada|ninguem|not|nothing|nobody|never|(?:but|still|and|with) no)\b|n't\b"
)
WISHES = re.compile(
    r"\b(?:se|if|quero|queria|gostei|serviu|sei|want|like|fit|know|remember|lembro)\b"
)
ALL_WELL = re.compile(
    r"\b(?:sem|nenhum|nada|no|nothing|without)(?: nenhum| any)? "
    r"(?:defeit|avari|dano|atras|faltando|damage|defect|delay|missing)"
    r"(?!.*\b(?:mas|porem|so que|but)\b)"
)
# What else fails to arrive, which an article can help with.
A_MESSAGE = re.compile(
    r"\b(?:e-?mail|senha|codigo|sms|link|boleto|nota fiscal|password|code|invoice)"
)
AN_ORDER = re.compile(
    r"\b(?:pedido|encomenda|entrega|compra|produto|pacote|peca|cobranca|reembols|estorn"
    r"|order|parcel|package|deliver|purchase|product|item|part|charge|refund)"
)
SUPPOSING = re.compile(
    r"(?<!sei )(?<!saber )(?<!sure )(?<!know )\b(?:se|caso|if|in case|suppose|should my)\b"
)

# Each kind by a word of the glossary, with what its policy is searched by in each language.
TROUBLES = {
    "atraso": ("pedido atrasado, que não chegou no prazo", "late order that has not arrived"),
    "avaria": ("produto que chegou avariado ou quebrado", "item that arrived damaged or broken"),
    "defeito": ("produto com defeito, que não funciona", "faulty item that does not work"),
    "faltando": ("pedido com item ou peça faltando", "order with a missing item or part"),
    "errado": ("recebi um produto errado ou trocado", "received the wrong item"),
    "duplicidade": ("cobrança em duplicidade no cartão", "charged twice on the card"),
    "reembolso": ("prazo do reembolso após a devolução", "when the refund for a return arrives"),
}
# These say which kind, though they do not name it.
CUES = {
    "reembolso": re.compile(r"\b(?:devolvi|cancelei|i returned|i cancelled|my return)\b"),
    "atraso": re.compile(r"\b(?:e|agora|hoje) nada\b|\b(?:isn.?t|not) here\b"),
}
MIN_POLICY_SCORE = 0.6


def is_incident(remark: Remark) -> bool:
    text = fold(spell_out(remark.text))
    went_wrong = WENT_WRONG.search(text)
    happened, supposing = went_wrong or HAPPENED.search(text), SUPPOSING.search(text)
    if supposing and (not happened or supposing.start() < happened.start()):
        return False
    if ALL_WELL.search(text) or (A_MESSAGE.search(text) and not AN_ORDER.search(text)):
        return False
    names_trouble = any(concept.is_trouble for concept in concepts_of(text))
    return remark.intent is Intent.INCIDENT or bool(went_wrong or (happened and names_trouble))


def is_complaint(burst: str) -> bool:
    """A story of a purchase that went wrong, which may take several messages and ask nothing."""
    text = fold(spell_out(burst)).replace("’", "'")
    if ASKS.search(text) or WISHES.search(text) or ALL_WELL.search(text) or A_MESSAGE.search(text):
        return False
    is_amiss = AMISS.search(text) or any(concept.is_trouble for concept in concepts_of(text))
    return bool(is_amiss and (HAPPENED.search(text) or DEALINGS.search(text)))


def trouble_in(report: str) -> str:
    """The kind that the report names or, if it names none or several, the most like it."""
    said = phrases_in(spell_out(report))
    if cued := [kind for kind, cue in CUES.items() if cue.search(fold(report))]:
        return cued[0]
    kinds = [kind for kind in TROUBLES if concepts_of(kind)[0].is_in(said)] or list(TROUBLES)
    vectors = embed([report, *(wording for kind in kinds for wording in TROUBLES[kind])])
    return kinds[int(np.argmax(vectors[1:] @ vectors[0])) // 2]


def policy_query(trouble: str, language: str) -> str:
    """The report itself would find the product that it names."""
    return TROUBLES[trouble][language == "en"]


def policy_among(candidates: Sequence[Candidate], trouble: str) -> Candidate | None:
    """The likeliest passage that speaks of this trouble. A wrong policy is worse than none."""
    concept = concepts_of(trouble)[0]
    for each in candidates:
        text = f"{each.source.title}\n{each.source.text}"
        is_about_it = concept.is_in(phrases_in(text)) and AN_ORDER.search(fold(text))
        if is_about_it and each.source.score >= MIN_POLICY_SCORE:
            return each
    return None
