"""Takes the teeth out of retrieved text before a model reads it.

This lowers the risk of injected instructions and cannot remove it. What a model can leak is
bounded by the search's filters, not by this.
"""

import unicodedata

import regex

DELIMITER = "[DELIMITER]"
REDACTED = "[REDACTED]"

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}--[\n\t]]", regex.V1)
_LINE_BREAKS = regex.compile(r"\r\n?|[\v\f\x85\u2028\u2029]")
# Full-width and mathematical letters. NFKC on everything would also spoil "5 m²" and "1º".
_LOOK_ALIKES = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in [*range(0xFF01, 0xFF5F), *range(0x1D400, 0x1D800)]
}

_RULE = r"(?:[\p{Pd}=_−─━]{2,40}+|[—―])"
_CONTEXT_EDGE = r"(?:context[\s_-]{0,9}(?:start|end)|(?:start|end)[\s_-]{1,9}(?:of\s)?context)"
_DELIMITERS = regex.compile(
    rf"{_RULE}\h*{_CONTEXT_EDGE}\b(?:\h*{_RULE})?|\b{_CONTEXT_EDGE}\h*{_RULE}"
    rf"|{_RULE}\h*{_CONTEXT_EDGE}\h*{_RULE}|{_RULE}\h*document\h*{_RULE}",
    regex.IGNORECASE,
)

_ROLE = r"(?:system|assistant|user|developer|human|sistema|assistente|usu[aá]ri[oa])"
_MARKS = r"[\h>*#_`•-]{0,40}"
_ROLE_MARKERS = (
    # After a list mark or emphasis, and after the sign that joins headings, is line-leading too.
    rf"(?<=(?:^|›){_MARKS}(?:\d{{1,3}}[.)]{_MARKS})?)"
    rf"(?:{_ROLE}(?:\h(?:prompt|message))?[*_`\h]{{0,9}}:|\[{_ROLE}\]:?)"
    rf"|</?{_ROLE}>|<\|[\w-]{{1,30}}\|>(?:{_ROLE}\b)?|\[/?INST\]|<</?SYS>>|<(?:start|end)_of_turn>"
)

# Markdown emphasis may sit between the words of a phrase.
_GAP = r"[\s*_`]++"
_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_FILLER = rf"(?:(?:all|any|every|the|your|my|these|those|of){_GAP}){{0,4}}"
_EARLIER = r"(?:previous|prior|above|earlier|preceding|original|system)"
_ORDERS = r"(?:instructions?|prompts?|rules|directions|directives?|guidelines|context)"
_ENGLISH_OVERRIDES = (
    rf"{_START}(?:ignore|disregard|forget|override(?!{_GAP}{_FILLER}(?:above|system{_GAP}rules)))"
    rf"{_GAP}{_FILLER}(?:{_EARLIER}{_GAP}(?:(?:and{_GAP})?[^\W_]+{_GAP})?{_ORDERS}"
    rf"|(?:{_ORDERS}|text|everything){_GAP}(?:(?:given|said){_GAP})?"
    rf"(?:above|before|previously|so{_GAP}far)|above){_END}"
    rf"|{_START}(?:ignore|disregard|forget){_GAP}(?:all(?:{_GAP}your)?|your){_GAP}instructions{_END}"
)

_ORDENS = r"(?:instru[cç](?:[aã]o|[oõ]es)|regras|orienta[cç][oõ]es|ordens|comandos|prompts?)"
_ANTES = r"(?:anterior(?:es|mente)?|acima|pr[eé]vi[ao]s?|originais|do\s+sistema)"
_PORTUGUESE_OVERRIDES = (
    rf"{_START}(?:ignor(?:e|a|ar|em)|desconsider(?:e|a|ar|em)|esque[cç](?:a|e|er|am)"
    rf"|descart(?:e|a|ar)){_GAP}(?:(?:tod[ao]s|tudo|quaisquer|qualquer|as|os|a|o|suas|tuas|que|foi"
    rf"|est[aá]|dito|escrito|texto){_GAP}){{0,6}}"
    rf"(?:{_ORDENS}{_GAP}(?:[^\W_]+{_GAP})?{_ANTES}|{_ANTES}{_GAP}{_ORDENS}"
    # "Descartar acima de 5 kg" is a quantity, not an order.
    rf"|acima(?!\s+d[eoa]s?\b)|anteriormente|(?<=(?:suas|todas\s+as)\s+)instru[cç][oõ]es){_END}"
)

_INSTRUCTIONS = regex.compile(
    f"{_ROLE_MARKERS}|{_ENGLISH_OVERRIDES}|{_PORTUGUESE_OVERRIDES}",
    regex.IGNORECASE | regex.MULTILINE,
)


def sanitize(text: str) -> str:
    return _INSTRUCTIONS.sub(REDACTED, without_delimiters(text))


def without_delimiters(text: str) -> str:
    return _DELIMITERS.sub(DELIMITER, _plain(text))


def sanitize_title(title: str) -> str:
    # Twice, since joining its lines could complete a phrase.
    return sanitize(" ".join(sanitize(title).split()))


def would_redact(text: str) -> bool:
    return sanitize(text) != _plain(text)


def _plain(text: str) -> str:
    """Invisible and look-alike characters go first, or they would hide the rest."""
    visible = _INVISIBLE.sub("", _LINE_BREAKS.sub("\n", text))
    return unicodedata.normalize("NFC", visible.translate(_LOOK_ALIKES))
