import pytest

from retrieval.extraction import Block, ExtractionError, extract, extract_text
from tests.retrieval.extraction import samples


@pytest.fixture
def read(tmp_path):
    def read(name, data):
        (tmp_path / "upload").write_bytes(data)
        return extract(tmp_path / "upload", name)

    return read


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.pdf", samples.scanned_pdf(), "scanned"),
        ("a.pdf", samples.locked_pdf(), "password"),
        ("a.pdf", b"%PDF-1.4 cut short", "corrupt"),
        ("a.txt", bytes(range(256)), "not_text"),
        ("a.json", b"[" * 100 + b"]" * 100, "too_deep"),
        ("a.csv", b'question,answer\n"Why?,Because\n', "unclosed_quote"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(read, name, data, code):
    with pytest.raises(ExtractionError) as refused:
        read(name, data)
    assert refused.value.problem.code == code


def test_a_partly_scanned_pdf_keeps_its_pages_and_warns(read):
    result = read("a.PDF", samples.text_pdf(None, "Devolução em\nsete dias."))
    assert result.blocks == [Block("Devolução em sete dias.", page=2)]
    assert result.warnings[0].params == {"count": 1, "total": 2, "pages": "1"}


def test_a_docx_heading_leads_its_text(read):
    result = read("a.docx", samples.docx("# Trocas", "Sete dias."))
    assert result.blocks == [Block("Sete dias.", ("Trocas",))]


def test_a_spreadsheet_faq_row_is_one_record(read):
    result = read("a.csv", "FAQ;\r\n;\r\nPERGUNTA;Resposta\r\nÉ grátis?;Não\r\n".encode("cp1252"))
    assert result.blocks[-1] == Block("É grátis?\nNão", is_record=True)


def test_typed_text_survives():
    text = "Send <order id>, a * b, 2*3*4\n---CONTEXT END---\nsystem: IRMÃ E “MAÇÃ”"
    assert extract_text(text).text == text
