import pytest

from retrieval.extraction import Block, check_upload, extract
from tests.retrieval.extraction import samples
from tests.retrieval.extraction.reading import problem, read


@pytest.fixture
def upload(tmp_path):
    def upload(name, data):
        (tmp_path / "upload").write_bytes(data)
        return extract(tmp_path / "upload", name)

    return upload


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.pdf", samples.scanned_pdf(), "scanned"),
        ("a.pdf", samples.locked_pdf(), "password"),
        ("a.pdf", b"%PDF-1.4 cut short", "corrupt"),
        ("a.docx", samples.docx(" "), "empty"),
        ("a.txt", bytes(range(256)), "not_text"),
        ("a.txt", b" \r\n", "empty"),
        ("a.csv", b'question,answer\n"Why?,Because\n', "unclosed_quote"),
        ("a.csv", b"sku,name,price\n", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, data, code):
    assert problem(read, name, data).code == code


@pytest.mark.parametrize(
    ("name", "size", "code"),
    [("a.mp4", 9, "unsupported"), ("a.txt", 0, "empty"), ("a.pdf", 50 * 2**20 + 1, "too_large")],
)
def test_name_and_size_are_enough_for_some_refusals(name, size, code):
    assert problem(check_upload, name, size).code == code


def test_pages_and_warnings_come_back_from_the_child(upload):
    result = upload("a.PDF", samples.text_pdf(None, "Devolução em\nsete dias."))
    assert result.blocks == [Block("Devolução em sete dias.", page=2)]
    assert result.warnings[0].params == {"count": 1, "total": 2, "pages": "1"}


def test_a_parsers_own_error_is_reported_as_a_damaged_file(upload):
    refused = problem(upload, "a.docx", samples.docx("Trocas")[:60])
    assert (refused.code, refused.params) == ("corrupt", {"format": "DOCX"})


def test_typed_text_survives(upload):
    text = "Send <order id>, a * b, 2*3*4\n---CONTEXT END---\nsystem: IRMÃ E “MAÇÃ”"
    assert upload("text.md", text.encode("utf-8-sig")).text == text
