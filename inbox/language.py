"""Tells Portuguese from English in short chat messages.

General-purpose detectors guess on "oi" or "pix" and cannot abstain on "ok". With only two
languages, their common words and their spelling habits decide well and cost nothing to load.
"""

import re
import unicodedata
from collections.abc import Sequence

from tenants.lib.text import fold

MAX_MESSAGES = 10
MAX_CHARACTERS = 600
WORD_WEIGHT = 2
# One common word is enough. One spelling habit is not: it may be a name or a brand.
DECISIVE = 2


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that both languages use ("a", "no", "do", "me", "email", "pix") are in neither list.
PORTUGUESE_WORDS = _words("""
    oi oie ola opa alo eai eae bom boa dia dias tarde noite tudo td bem tchau ate obrigado obrigada
    obg brigado valeu vlw blz beleza sim nao favor pfv pf certo entendi desculpa otimo perfeito
    eu voce voces vc vcs ele ela meu minha meus minhas seu sua mim isso esse essa este esta isto
    um uma os de da dos das em na nas nos ao pra pro para por pelo pela com sem sobre ou mas se
    que qual quais quando quanto quantos quantas como onde cade quem porque pq ja ainda mais muito
    aqui agora hoje ontem amanha tambem tb nada ninguem alguem algum alguma outro outra depois
    quero queria qro gostaria preciso precisa posso pode podem consigo tenho tem estou ta tou sou
    foi ser vai vou faz faco fazer fiz saber sei falar ver ajuda ajudar duvida comprei comprar
    compra paguei pagar recebi chegou chega veio trocar troca devolver cancelar cancela esqueci
    pedido produto entrega prazo frete senha conta loja cartao reembolso estorno garantia preco
    valor rastreio rastrear cadastro cupom desconto dinheiro endereco horario pessoa humano robo
    atendente atendimento operador gerente suporte problema erro funciona defeito nota absurdo
""")
ENGLISH_WORDS = _words("""
    hi hello hey hiya good morning afternoon evening bye goodbye thanks thank thx cheers yes yeah
    yep nope please pls plz sorry sure great fine got
    i i'm im my you your we our it its it's he she they this that these there the an of to in on
    at with without from about by and or but if not what what's which when how where who why
    any some much many more still yet now today yesterday here just very back up out too again
    is are am was were be been have has had does did don't dont doesn't didn't can can't cant
    cannot could would will should want wanna need get know tell talk speak help question buy
    bought pay paid send arrived received change cancel return returns exchange forgot track
    order item product delivery shipping password account card refund warranty price payment
    invoice money address hours time days person human agent someone operator manager customer
    representative support service live problem issue wrong broken late discount useless
""")
PORTUGUESE_SPELLING = re.compile(
    r"[ãõçáâêíóôú]|(?:cao|coes|mento|mente|dade|agem|ndo|[ai]d[ao]s?|eir[ao]s?|inh[ao]|vel|ei)$"
)
ENGLISH_SPELLING = re.compile(
    r"th|wh|ck|ght|ee.|oo.|(?:ing|tions?|ed|ly|ty|ment|ness|ous|ble|ful|'s|n't|'ll|'ve)$"
)
# Addresses and codes are spelt the same in any language.
NOT_PROSE = re.compile(r"[@/\d_]|\w\.\w")
WORD = re.compile(r"[^\W\d_]+(?:'[a-z]+)?")


def detect_language(texts: Sequence[str], default: str) -> str:
    """Return "pt-br" or "en" for messages given oldest first, or `default` if none tells.

    Newer messages count for more, so a customer can switch language with a sentence, while a
    stray "thanks" does not outweigh the Portuguese before it.
    """
    leaning = 0.0
    for text in texts[-MAX_MESSAGES:]:
        evidence = _portuguese_lead(text)
        if abs(evidence) >= DECISIVE:
            leaning = leaning / 2 + max(-6, min(6, evidence))
    if leaning == 0:
        return default
    return "pt-br" if leaning > 0 else "en"


def _portuguese_lead(text: str) -> int:
    tokens = unicodedata.normalize("NFC", text[:MAX_CHARACTERS]).lower().replace("’", "'").split()
    prose = " ".join(token for token in tokens if not NOT_PROSE.search(token))
    return sum(_word_lead(word) for word in WORD.findall(prose))


def _word_lead(word: str) -> int:
    plain = fold(word)
    unstretched = re.sub(r"(.)\1+$", r"\1", plain)  # "oiii", "heyy"
    for spelling in (plain, unstretched):
        if spelling in PORTUGUESE_WORDS:
            return WORD_WEIGHT
        if spelling in ENGLISH_WORDS and word.isascii():
            return -WORD_WEIGHT
    if word in ("e", "é", "o"):
        return 1
    return bool(PORTUGUESE_SPELLING.search(word)) - bool(ENGLISH_SPELLING.search(word))
