"""Whether a message says a request, or gives a value, and nothing else.

"Is there a fee to cancel 123?" and "thanks for cancelling 123" are much like "cancel 123". No list
of such wordings is ever complete, so this goes the other way: every word must be a known one.
"""

import re
from collections.abc import Iterable

from tenants.lib.text import fold

AROUND_A_VALUE = """
    eh do da de no num numero codigo pedido compra meu minha esse este aqui ta esta acho que ops opa
    desculpa errei na verdade certo correto achei segue sim ok por favor pfv outro tambem tb
    obrigado obrigada and the it its is my order number code here this that one think oops sorry
    meant actually right found yes sure please what how about other also thanks
"""
AROUND_A_REQUEST = """
    oi ola bom boa dia tarde noite eu quero queria gostaria preciso pode podem de do da meu minha
    pedido compra numero por favor pfv pra mim hi hello hey want to would like need can could you
    please pls my the order number for me
"""
ASKS_POLITELY = re.compile(r"\b(?:podem?|(?:can|could|would) you)\b")


def says_only(text: str, examples: Iterable[str], values: Iterable[str]) -> bool:
    is_a_question = "?" in text and not ASKS_POLITELY.search(fold(text))
    known = " ".join([AROUND_A_REQUEST, *examples, *values])
    return not is_a_question and not _words_beyond(text, known)


def gives_only(text: str, values: Iterable[str]) -> bool:
    return not _words_beyond(text, " ".join([AROUND_A_VALUE, *values]))


def _words_beyond(text: str, known: str) -> set[str]:
    return _words(text) - _words(known)


def _words(text: str) -> set[str]:
    """The forms "cancelar", "cancela" and "cancelem" are one word, and "cancelou" is not."""
    words = re.findall(r"\b[^\W\d_]{2,}\b", fold(text))
    return {re.sub(r"(?<=\w{4})(?:ar|a|em|e)$", "", word) for word in words}
