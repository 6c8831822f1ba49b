from retrieval.extraction import Block
from tests.retrieval.extraction.reading import read, texts
from tests.retrieval.extraction.samples import docx, docx_of, paragraph

STARTS_MERGE = '<w:vMerge w:val="restart"/>'
MERGED = "<w:vMerge/>"
TWO_WIDE = '<w:gridSpan w:val="2"/>'


def cell(content="", properties=""):
    inside = content if content.startswith("<") else paragraph(content)
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{inside}</w:tc>"


def row(*cells, properties=""):
    inside = "".join(each if each.startswith("<w:tc>") else cell(each) for each in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{inside}</w:tr>"


def table(*rows):
    return f"<w:tbl>{''.join(rows)}</w:tbl>"


def test_a_heading_leads_its_text():
    assert read("a.docx", docx("# Trocas", "Sete dias.")).blocks == [
        Block("Sete dias.", ("Trocas",))
    ]


def test_merged_cells_appear_once_with_the_rows_that_they_cover():
    body = table(
        row("Region", "Service", "Days"),
        row(cell("South", STARTS_MERGE), "Ground", "5"),
        row(cell("", MERGED), "Air", "2"),
        row("North", cell("On request", TWO_WIDE)),
    )
    assert texts("a.docx", docx_of(body)) == [
        "Region: South | Service: Ground | Days: 5\nService: Air | Days: 2",
        "Region: North | Service / Days: On request",
    ]


def test_a_first_row_merged_into_the_body_is_not_lost_as_a_header():
    body = table(row("Mail", cell("Free", STARTS_MERGE)), row("Chat", cell("", MERGED)))
    assert texts("a.docx", docx_of(body)) == ["Mail: Free\nChat"]


def test_a_nested_table_appears_once_inside_its_cell():
    inner = table(row("Size", "Price"), row("Small", "$5"), row("Large", "$8"))
    body = table(row("Item", "Options", "Stock"), row("Mug", inner, "12"))
    assert texts("a.docx", docx_of(body)) == [
        "Item: Mug | Options: (Size: Small; Price: $5) (Size: Large; Price: $8) | Stock: 12"
    ]


def test_tracked_deletions_go_and_insertions_stay():
    body = (
        "<w:p><w:r><w:t>Days: </w:t></w:r><w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
        "<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>"
        "<w:ins><w:r><w:t>7</w:t></w:r></w:ins></w:p>"
    ) + table(row("Plan", "Price"), row("Old", "$1", properties="<w:del/>"), row("New", "$2"))
    assert texts("a.docx", docx_of(body)) == ["Days: 7", "Plan: New | Price: $2"]
