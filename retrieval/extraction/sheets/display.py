"""Excel stores bare values, and shows them in the manner of whichever computer opens the file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from retrieval.extraction.cleaning import repair
from retrieval.extraction.sheets.codes import literal, sections
from retrieval.extraction.sheets.dates import Moment, shown_date
from retrieval.extraction.sheets.numbers import shown_number

Value = str | bool | float | Moment

BRAZILIAN_FORMAT = re.compile(r"R\$|-0*416\]|-pt-")
PORTUGUESE = re.compile(
    r"[ãõçê]|\b(?:de|d[ao]s?(?<!do)|em|para|com(?<!\.com)|até|produtos?|nome|valor|prazo|dias)\b"
)
ENGLISH = re.compile(r"\b(?:the|of|and|for|with|to|prices?|products?|name|days|discount)\b")


@dataclass(frozen=True)
class Display:
    is_portuguese: bool

    @classmethod
    def of(cls, codes: Iterable[str], texts: Iterable[str], language: str) -> "Display":
        """By the workbook's currency, else by its words, else by its owner's language."""
        if any(BRAZILIAN_FORMAT.search(code.replace("\\", "")) for code in codes):
            return cls(is_portuguese=True)
        sample = " ".join(text[:200] for text in islice(texts, 1000)).lower()
        lead = len(PORTUGUESE.findall(sample)) - len(ENGLISH.findall(sample))
        return cls(lead > 0 if lead else language.startswith("pt"))

    def text(self, value: Value, code: str) -> str:
        if isinstance(value, str):
            last = sections(code)[-1].tokens
            tokens = last if "@" in last or len(sections(code)) == 4 else ("@",)
            return "".join(repair(value) if token == "@" else literal(token) for token in tokens)
        if isinstance(value, bool):
            return (("FALSE", "TRUE"), ("FALSO", "VERDADEIRO"))[self.is_portuguese][value]
        if isinstance(value, int | float):
            return shown_number(value, code, self.is_portuguese)
        return shown_date(value, code, self.is_portuguese)
