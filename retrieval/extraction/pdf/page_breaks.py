"""Keeps a borderless table whole where a page's end leaves too little of it to be recognised."""

from retrieval.extraction.pdf.aligned_tables import continuation, fits, row_of
from retrieval.extraction.pdf.lines import lines_of, phrases
from retrieval.extraction.pdf.model import Page, Paragraph, Table

Items = list[Paragraph | Table]


def take_last_rows(page: Page, earlier: Items, own: Items) -> Table | None:
    """The rows that open the page and end the table before it. Their words leave the page."""
    above = _open_table(earlier)
    if above is None or above.page != page.number - 1 or not own or isinstance(own[0], Table):
        return None
    lines = lines_of(page.words)
    table, count = continuation(lines, above, page.horizontals)
    if table:
        table.page = page.number
        page.words = sorted(
            (word for line in lines[count:] for word in line), key=lambda w: w.order
        )
    return table


def _open_table(items: Items) -> Table | None:
    """The last table, if no more than footnotes follow it."""
    largest = 0.0
    for item in reversed(items[-8:]):
        if isinstance(item, Table):
            return item if largest < 0.92 * item.size else None
        largest = max(largest, item.size)
    return None


def take_header(previous: Page, earlier: Items, own: Items) -> None:
    """Move a header that was left alone at the foot of a page to the top of its table."""
    if not (previous.words and earlier and own):
        return
    header, table = earlier[-1], own[0]
    if not isinstance(header, Paragraph) or not isinstance(table, Table) or table.bold_rows[0]:
        return
    cells = phrases(lines_of(previous.words)[-1])
    if header.text == " ".join(cell.text for cell in cells) and fits(cells, table.columns):
        earlier.pop()
        table.rows.insert(0, row_of([cells], table.columns))
        table.bold_rows.insert(0, header.is_bold)
        table.continued.insert(0, False)
        table.is_labelled = False
