"""What a cell's words tell of its part in a table, where the layout leaves a doubt."""

import re

from retrieval.extraction.sheets.grid import Entry
from retrieval.extraction.tables import PERIOD, VALUE

# What people type where a figure is missing.
NO_FIGURE = re.compile(
    r"\W+|n/?[ad]|tb[acd]|.*\b(?:consult\w+|combinar|definir|gr[aá]t\w+|esgotad[oa]|indispon\w+"
    r"|isent[oa]|breve|não|sem|request|free|sold out|call|soon|none|not?)\b.*",
    re.IGNORECASE,
)
AMOUNT = re.compile(r"[-+(]?(?:(?:R\$|US\$|[$€£])\s*\d.*|\d[\d.,]*\s*(?:%|€|reais)?\)?)")
COLUMN_NAME = re.compile(
    r"(?:item|itens|produto|servi[cç]o|nome|descri[cç][aã]o|c[oó]digo|sku|modelo|marca|plano|tipo"
    r"|categoria|cor|tamanho|peso|regi[aã]o|cidade|pre[cç]o|valor(?:es)?|custo|taxa|frete|prazo"
    r"|desconto|quantidade|qtde?|estoque|product|service|name|description|code|model|brand|plan"
    r"|type|category|colou?r|size|weight|region|city|price|amount|cost|fee|shipping|discount"
    r"|quantity|qty|stock)s?",
    re.IGNORECASE,
)


def is_figure(entry: Entry) -> bool:
    """A number or a date, or an amount that was typed as text."""
    return not entry.is_text or (is_measure(entry) and bool(AMOUNT.fullmatch(entry.text)))


def is_measure(entry: Entry) -> bool:
    """Text such as "2 kg", which may be a value or may name a column."""
    return entry.is_text and bool(VALUE.match(entry.text)) and not PERIOD.fullmatch(entry.text)


def is_usual_name(text: str) -> bool:
    return bool(COLUMN_NAME.fullmatch(_without_unit(text)))


def may_name_a_group(text: str) -> bool:
    """As "Dimensions (cm)" or "Preço de venda", and unlike "Tabela de preços"."""
    first, _, rest = _without_unit(text).partition(" ")
    return not rest or (is_usual_name(first) and not first.lower().endswith("s"))


def _without_unit(text: str) -> str:
    return text.partition("(")[0].strip(" .:")
