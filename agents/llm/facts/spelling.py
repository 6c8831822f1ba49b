"""What the readers of prices, dates and codes share."""

import re
import unicodedata

# What follows a number that counts or measures something, and so is no price, date or code.
_UNITS = """
    x vez vezes times parcelas? prestacoes installments? instalments? payments? dias? days? semanas?
    weeks? mes meses months? anos? years? h hs hrs? horas? hours? min mins minutos? minutes? s
    segundos? seconds? am pm uteis util working business calendar noites? nights? mm cm m m2 m3 km
    metros? met(?:er|re)s? centimetros? pol polegadas? inch inches ft feet miles? mg g gramas?
    grams? kg quilos? kilos? lbs? oz ml l litros? lit(?:er|re)s? w kw kwh watts? v volts? mah hz ghz
    rpm btus? psi mb gb tb graus degrees? unidades? units? itens items? pecas pieces pessoas people
    pontos points xicaras? cups? estrelas stars percent
"""
_UNIT = re.compile(rf"[ -]?(?:[%°]|(?:por cento|{'|'.join(_UNITS.split())})(?![\w$]))", re.I)
GAP = " ¦ "  # stands where a value was taken out, so that its neighbours stay apart

_UNSEEN = re.compile("[*`~\u00ad\u200b-\u200f\u2060\ufeff¹²³⁰-⁹]|(?<![^\\W_])_+|_+(?![^\\W_])")
_NARROW_SPACE_IN_A_NUMBER = re.compile("(?<=\\d)[\u00a0\u2009\u202f](?=\\d{3}(?!\\d))")
_ACCENTS = re.compile("[\u0300-\u036f]")
_DASHES = re.compile("[‐‑‒–−]")
_CITATION_MARKS = re.compile(r"\[\d{1,2}(?: ?[,;-] ?\d{1,2}){0,20}\]")
_LIST_NUMBERS = re.compile(r"^[ #]{0,9}\d{1,2}(?:\.\d{1,2}){0,3}[.)] ", re.M)


def plain(text: str) -> str:
    """Without accents, emphasis, list numbers and citation marks. Capitals tell May from may."""
    text = _NARROW_SPACE_IN_A_NUMBER.sub("", _UNSEEN.sub("", text))
    text = _DASHES.sub("-", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return re.sub(r"[ \t]+", " ", _LIST_NUMBERS.sub("", _CITATION_MARKS.sub(" ", text)))


def has_unit(number: re.Match[str]) -> bool:
    return bool(_UNIT.match(number.string, number.end()))


def follows(cue: re.Pattern[str], value: re.Match[str]) -> bool:
    """`cue` ends in \\Z."""
    return bool(cue.search(value.string, max(0, value.start() - 60), value.start()))
