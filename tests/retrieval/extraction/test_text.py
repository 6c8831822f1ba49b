import pytest

from retrieval.extraction import Block, markdown_inline
from tests.retrieval.extraction.reading import read, texts

POLICY = "POLÍTICA DE TROCAS\n\nVocê tem sete dias para a devolução.\nNão cobramos frete.\n"
BLOCKS = [
    Block("Você tem sete dias para a devolução.\nNão cobramos frete.", ("POLÍTICA DE TROCAS",))
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_the_encoding_makes_no_difference(encoding):
    assert read("a.txt", POLICY.encode(encoding)).blocks == BLOCKS


@pytest.mark.parametrize("line_end", ["\r\n", "\r", "\r\r\n"])
def test_line_ends_make_no_difference(line_end):
    assert read("a.txt", POLICY.replace("\n", line_end)).blocks == BLOCKS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("lines", [300, 12_000])
def test_accents_that_come_late_are_read(encoding, lines):
    data = "Plain words come first.\n" * lines + "\nA devolução é grátis.\n"
    assert texts("a.txt", data.encode(encoding))[-1] == "A devolução é grátis."


def test_text_that_was_encoded_twice_is_repaired():
    assert texts("a.txt", "A devoluÃ§Ã£o Ã© grÃ¡tis.") == ["A devolução é grátis."]


@pytest.mark.parametrize("text", ["BMW é", "%PDF-1.4 é", "+AGE- ação", "<meta charset=latin1> ç"])
def test_utf8_with_a_byte_order_mark_is_never_taken_for_anything_else(text):
    assert texts("text.md", text.encode("utf-8-sig")) == [text]


def test_a_terminals_colour_codes_are_dropped():
    assert texts("a.txt", "Status: \x1b[32mpaid\x1b[0m in full") == ["Status: paid in full"]


def test_markdown_keeps_headings_links_and_column_names():
    source = "# Returns\n\nSee [**terms**](https://a.example).\n\n|Zone|Days|\n|-|-|\n|EU|3|"
    assert read("a.md", source).blocks == [
        Block("See terms (https://a.example).", ("Returns",)),
        Block("Zone: EU | Days: 3", ("Returns",)),
    ]


@pytest.mark.parametrize("unit", ["[", "![", "[a](", "*[", "[[]"])
def test_runs_of_brackets_are_kept_without_being_parsed(unit, monkeypatch):
    monkeypatch.setattr(markdown_inline, "PARSER", None)
    assert texts("a.md", unit * 1_000) == [unit * 1_000]
