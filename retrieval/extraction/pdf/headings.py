"""Finds a document's headings and title by the size and weight of their type."""

import re
from collections import Counter

from retrieval.extraction import limits
from retrieval.extraction.pdf.model import Paragraph, Table

Style = tuple[float, bool]

LARGER = 1.12
MAX_BOLD_CHARACTERS = 150
NOT_A_HEADING = re.compile(r"^[•◦▪■●○*-] |(?:\. ?){5}|[,;]$|^\W*(?:R\$|US\$)?[\W\d]*$")
PLACEHOLDER_TITLE = re.compile(
    r"\(?(?:anonymous|unspecified|untitled.*|sem t[ií]tulo|about:blank|title|slide 1)\)?"
    r"|(?:document|documento|presentation|apresentação)(?: sem título| do powerpoint)? ?\d*"
    r"|microsoft \w+ - .*|powerpoint presentation|.*\.(?:docx?|pdf|odt|indd|dvi|html?|xlsx?|txt)",
    re.IGNORECASE,
)


def _style(paragraph: Paragraph) -> Style:
    return round(paragraph.size * 2) / 2, paragraph.is_bold


class Headings:
    def __init__(self, items: list[Paragraph | Table]) -> None:
        self.paragraphs = [item for item in items if isinstance(item, Paragraph) and item.text]
        amounts: Counter[Style] = Counter()
        for paragraph in self.paragraphs:
            amounts[_style(paragraph)] += len(paragraph.text)
        # In a price list the only paragraphs may be its headings.
        if amounts.total() < 300:
            for table in (item for item in items if isinstance(item, Table)):
                amounts[table.size, False] += sum(len(c.text) for row in table.rows for c in row)
        plain = Counter({style: n * (1 if style[1] else 4) for style, n in amounts.items()})
        self.body = plain.most_common(1)[0][0] if plain else (0, False)
        styles = {_style(each) for each in self.paragraphs if self._stands_out(each)}
        self.levels = {style: rank for rank, style in enumerate(sorted(styles, reverse=True), 1)}

    def level(self, paragraph: Paragraph) -> int:
        return self.levels[_style(paragraph)] if self._stands_out(paragraph) else 0

    def title(self, stated: str) -> str:
        """The one largest heading if it opens the document, or else what the file states."""
        top = [each for each in self.paragraphs if self.level(each) == 1]
        if len(top) == 1 and top[0].page == 1 and top[0] in self.paragraphs[:3]:
            return top[0].text
        return "" if PLACEHOLDER_TITLE.fullmatch(stated.strip()) else stated

    def _stands_out(self, paragraph: Paragraph) -> bool:
        text, (size, is_bold) = paragraph.text, self.body
        if not 1 < len(text) <= limits.MAX_HEADING_CHARACTERS or NOT_A_HEADING.search(text):
            return False
        is_sentence = text.endswith(".")
        if paragraph.size >= size * LARGER:
            return text.count("\n") < 3 and not (is_sentence and len(text) > 50)
        is_bolder = paragraph.is_bold and not is_bold and paragraph.size >= size * 0.95
        return is_bolder and len(text) <= MAX_BOLD_CHARACTERS and not is_sentence
