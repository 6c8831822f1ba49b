"""The words that tell one request from another.

To the embedder, "when does my rug arrive?" is mostly about rugs. These say what is asked of it.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tenants.lib.text import fold

# Every code reads as this one, since its value says nothing of what is asked.
ANY_CODE = "12345"

OTHER_CODE = re.compile(
    r"(?:\b(?:cep|zip|postcode|postal|model[oe]?|ref\w*|sku|item"
    r"|produto|product|part|peca|cupom|coupon"
    r"|voucher|promo|erro|error|cpf|tel\w*|phone|ramal|acima de|over|above|to)|\$|£)"
    rf"(?: (?:code|codigo|number|numero|novo|e))* ?{ANY_CODE}"
    rf"|{ANY_CODE} ?(?:reais|dollars|unid|units|pecas|pieces|pontos|points|mah|btu|km|mil|lum|rpm)"
)
_BOUGHT = (
    r"(?<!nunca )(?<!never )\b(?:comprei|pedi|encomendei|paguei"
    r"|fiz (?:um|uma|o|a) (?:pedido|compra|encomenda)"
    r"|bought|ordered|purchased|paid|placed)\b"
)
# Each is a list of how words begin.
_WORDS = {
    "their own": rf"meus?\b|minhas?\b|my\b|our\b|noss[oa]|{_BOUGHT}",
    "an order": (
        r"(?:ped(?:ido)?|compra|encomenda|pacote|or?de?r|purchase|parc[el]{2}|package|shipment)\b"
    ),
    "another record": (
        r"chamado|protocolo|ordem de|reserva|agendament|assinatura|plano|conserto|ticket|case\b"
        r"|booking|reservation|appointment|subscription|membership|repair|tecnic|technician"
    ),
    "progress": (
        r"cade|kd|onde (?:\w+ )?(?:esta|ta|anda|foi parar)|como (?:esta|ta|anda)|status|situacao"
        r"|andamento|posicao|etapa|que pe|novidade|noticia|atualiz|rastre|acompanh|localiz|previs"
        r"|cheg(?:a|am|ar|ando|ara)\b|(?:nao|n) (?:\w+ )?(?:chegou|recebi|veio|apareceu)|e nada"
        r"|vem\b(?! \w+r\b)|a caminho|despach|envi(?:ad|aram|am|ou|o\b)|post(?:ad|aram|ou)"
        r"|saiu|sai\b"
        r"|coletou|ja mandaram"
        r"|entregue|quando entregam|data d[ae] entrega|prazo do|atras|demor|esperando|aguardando"
        r"|whe?re?(?:'?s| is| are| has| \w+ (?:is|are))|whereabouts|track|trace|eta\b|update|news"
        r"|progress|happening|how far|much longer|on (?:its|their|the) way|in transit|in the post"
        r"|arriv(?:e|es|ing|al)\b|\w*(?:n'?t|not) (?:\w+ )?(?:arrived|come|rec\w+ved|turn|here)"
        r"|com(?:e|ing?)\b(?! back)|(?:get|gets|getting|be|nearly) here"
        r"|turn up|ship(?:ped|s)?\b|dispatch"
        r"|sen[dt] (?:out|my)|(?:been|it) (?:sent|posted)|gone out|left (?:the|your)|out for deliv"
        r"|delivered|delivery date|due\b|late\b|waiting|still no"
    ),
    "look": r"consult[ae]|verific|confer|olhad|ve (?:ai|pra)|check|look",
    "carrier": r"transportadora|correios|entregador|motoboy|courier|carrier|driver",
    "in general": (
        r"(?<!meus )pedidos(?! 1)|(?<!my )orders(?! 1)"
        r"|costum|geralmente|normalmente|em media|usually|normally|typical|ate quando"
        r"|como (?:funciona|faco|e que|cancelo)|how (?:do|does|can|late)|where (?:can|do)|politica"
        r"|policy|voces (?:entregam|enviam|mandam|fazem|usam)"
        r"|do you (?:ship|deliver|offer|send|use)"
    ),
    "supposing": (
        r"(?:se eu|e se|caso|comprando|pedindo|antes de|pensando|what if|before i|thinking|say i"
        r"|suppose|(?<!see )(?<!know )(?<!check )if (?:i|my|it))\b"
    ),
    "it came": (
        r"(?<!nao )(?<!n't )(?<!not )(?<!nt )(?:chegou|chegaram|veio|vieram|recebi(?:do)?|arrived"
        r"|came|received|turned up|was delivered|got (?:my |the )?order)\b"
    ),
    "amiss": (
        r"quebr|defeit|avari|amass|rasg|errad|falt(?:ou|ando)|vaz|vencid|no lugar d|duas vezes"
        r"|broke|damag|fault|crack|wrong|missing|leak|expired|instead of|twice"
    ),
    "cancel": r"can[cs]el|desist|desmarc|call off",
    "declines": (
        r"nao (?:\w+ ){0,2}(?:cancel|desist|troc|devolv)|mant[ei]|ja cancelei|foi cancelad"
        r"|(?:don'?t|not|no|never) (?:\w+ ){0,3}(?:cancel|return)|keep (?:my |the )?order"
        r"|(?:already|was(?: \w+){0,3}|been) cancell?ed"
    ),
    "return": r"devol|troc|return|exchang|swap|send (?:it )?back",
    "refund": r"reembols|estorn|ressarc|dinheiro de volta|refu?nd|money back",
    "invoice": r"(?:nota|nf|nfe|comprovante|recibo|invoice|receipt)\b",
    "payment": r"boleto|pix|pagamento|pagar|parcel(?:ar|o)|cobra|payment|pay\b|charge|bill",
    "address": r"endereco|address",
    "change": r"mud|alter|adicion|inclu|acrescent|corrig|chang|add\b|modif|switch|resched",
    "stock": r"estoque|disponi|esgot|repo[rs]|chega mais|(?:re)?stock|sold out|availab",
    "their account": r"cadastr|senha|conta\b|avali|account|password|log ?in|sign|review|manual",
}
CUES = {name: re.compile(rf"\b(?:{words})") for name, words in _WORDS.items()}
SHARPNESS = 0.4

Cues = NDArray[np.float64]


def cues_in(texts: Sequence[str]) -> Cues:
    return np.array([_cues_of(fold(text)) for text in texts], dtype=np.float64)


def rules_out_a_change(text: str) -> bool:
    """Asking how, supposing and declining all name the change, and none asks for it."""
    return any(CUES[name].search(fold(text)) for name in ("in general", "supposing", "declines"))


def likeness(some: Cues, others: Cues) -> NDArray[np.float64]:
    """1 for the same cues, and two thirds as much for each that differs."""
    return np.exp(-SHARPNESS * (some @ (1 - others.T) + (1 - some) @ others.T))


def _cues_of(text: str) -> list[bool]:
    found = {name: bool(cue.search(text)) for name, cue in CUES.items()}
    has_a_code = ANY_CODE in OTHER_CODE.sub("", text)
    # "My order" and "order 12345" both point at one in particular.
    return [
        *found.values(),
        bool(OTHER_CODE.search(text)),
        has_a_code,
        has_a_code or found["their own"],
    ]
