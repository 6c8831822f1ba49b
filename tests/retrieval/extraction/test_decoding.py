import html
import json

import ftfy
import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.pdf_pages import pdf, text
from tests.retrieval.extraction.reading import read, texts
from tests.retrieval.extraction.samples import docx

SAID = "Só a devolução é grátis à vista."


def twice(words):
    """UTF-8 that a program took for Windows-1252."""
    return "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in words.encode())


def named(words):
    names = html.entities.codepoint2name
    return "".join(each if each.isascii() else f"&{names[ord(each)]};" for each in words)


@pytest.mark.parametrize(
    "declaration",
    ['<meta charset="{}">', '<meta http-equiv="Content-Type" content="text/html; charset={}">'],
)
@pytest.mark.parametrize(
    ("label", "encoding", "words"),
    [
        ("ISO-8859-2", "iso8859-2", "Łódź"),
        ("windows-1250", "cp1250", "Příliš"),
        ("iso-8859-15", "iso8859-15", "5 €"),
        ("windows-1251", "cp1251", "Да"),
        ("Shift_JIS", "shift_jis", "送料"),
        ("iso-8859-1", "cp1252", "“Ação” – 5 €"),
        # These two were saved again without the declaration being changed.
        ("iso-8859-2", "utf-8", "Água e ação"),
        ("utf-8", "cp1252", SAID),
    ],
)
def test_a_page_is_read_in_the_charset_that_it_declares(declaration, label, encoding, words):
    page = f"{declaration.format(label)}<p>{words}</p>"
    assert texts("a.html", page.encode(encoding)) == [words]


@pytest.mark.parametrize(
    ("name", "source", "block"),
    [
        ("a.md", "\ufeff# Devolução\n\nNão é grátis.", Block("Não é grátis.", ("Devolução",))),
        ("a.md", "# Devolução à\n\nVá à\nloja", Block("Vá à\nloja", ("Devolução à",))),
        ("a.txt", "INFORMAÇÕES ÚTEIS\n\nDevido à", Block("Devido à", ("INFORMAÇÕES ÚTEIS",))),
        ("a.html", "<h1>Política</h1><p>Devido à</p>", Block("Devido à", ("Política",))),
        ("a.csv", "Dúvida;Solução\nÉ já?;Vá à\n", Block("É já?\nVá à", is_record=True)),
        ("a.csv", '\ufeff"Pergunta","Resposta"\n"É?","Não"', Block("É?\nNão", is_record=True)),
        ("a.json", '\ufeff[{"dúvida":"É?","solução":"Não à"}]', Block("É?\nNão à", is_record=True)),
    ],
)
def test_double_encoding_is_undone_before_the_file_is_parsed(name, source, block):
    assert read(name, twice(source)).blocks == [block]


DOUBLE_ENCODED = {
    "plain.txt": twice(SAID),
    "escapes.json": json.dumps([twice(SAID)]),
    "entities.json": json.dumps([named(twice(SAID))]).replace("&", r"\u0026"),
    "named.html": named(twice(SAID)),
    "numbered.html": twice(SAID).encode("ascii", "xmlcharrefreplace"),
    "mixed.html": twice(SAID).replace("\xa0", "&nbsp;"),
    "entities.md": named(twice(SAID)),
    "entities.csv": f'"{named(twice(SAID))}"',
    "a.docx": docx(twice(SAID)),
    "a.pdf": pdf([text(twice(SAID))]),
}


@pytest.mark.parametrize("name", DOUBLE_ENCODED)
def test_double_encoding_is_undone_in_every_format(name):
    assert texts(name, DOUBLE_ENCODED[name]) == [SAID]


@pytest.mark.parametrize("name", DOUBLE_ENCODED)
def test_a_text_is_repaired_once(name, monkeypatch):
    seen = []
    monkeypatch.setattr(ftfy, "fix_encoding", lambda part: seen.append(part) or part)
    read(name, DOUBLE_ENCODED[name])
    assert "".join(seen).count("devolu") == 1


def test_other_escapes_are_left_to_the_parser():
    assert texts("a.md", "Type `&ccedil;&atilde;` for &ccedil;") == ["Type &ccedil;&atilde; for ç"]
    assert texts("a.json", r'["\u00c3\u00a9\u0022\r\n\\u00c3\\u00a9"]') == ['é"\n\\u00c3\\u00a9']


def test_a_page_that_declares_nothing_is_not_taken_for_another_language():
    said = "Horário: segunda à sexta, das 9h às 18h."
    assert texts("a.html", f"<html><body><p>{said}</p></body></html>".encode("cp1252")) == [said]
