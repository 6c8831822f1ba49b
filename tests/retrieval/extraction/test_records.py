import pytest

from retrieval.extraction import Block
from tests.retrieval.extraction.reading import problem, read, texts

FAQ = [
    Block("É grátis?\nNão, custa dez reais.", is_record=True),
    Block("Há prazo?\nSete dias.", is_record=True),
]
ROWS = "pergunta;resposta\nÉ grátis?;Não, custa dez reais.\nHá prazo?;Sete dias.\n"
FIRST = '{"pergunta": "É grátis?", "resposta": "Não, custa dez reais."}'
SECOND = '{"Question": "Há prazo?", "Answer": "Sete dias."}'

SAVED_AS = {
    "semicolons.csv": ROWS,
    "commas.csv": 'Resposta,PERGUNTA\n"Não, custa dez reais.",É grátis?\nSete dias.,Há prazo?',
    "tabs.tsv": ROWS.replace(";", "\t"),
    "excel.csv": f"sep=;\n{ROWS}".replace("\n", "\r\n").encode("cp1252"),
    "empty-rows.csv": ROWS.replace("\n", "\n;\n\n"),
    "fenced.csv": f"```csv\n{ROWS}```\n",
    "list.json": f"[{FIRST}, {SECOND}]",
    "wrapped.json": f'{{"faq": [{FIRST}, {SECOND}]}}',
    "fenced.json": f"```json\n[{FIRST}, {SECOND}]\n```",
    "lines.jsonl": f"{FIRST}\r\n\r\n{SECOND}\r\n",
    "lines.json": f"{FIRST}\n{SECOND}",
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_faq_reads_the_same_however_it_was_saved(name):
    result = read(name, SAVED_AS[name])
    assert (result.blocks, result.warnings) == (FAQ, [])


def test_a_title_above_the_header_is_text_and_names_no_column():
    assert read("a.csv", f"Dúvidas de 2024;\n;\n{ROWS}").blocks == [Block("Dúvidas de 2024"), *FAQ]


def test_a_row_of_units_joins_the_column_names():
    data = "item,weight,price\n,kg,$\nKettle,1.2,30\n"
    assert texts("a.csv", data) == ["item: Kettle\nweight (kg): 1.2\nprice ($): 30"]


def test_an_unquoted_separator_loses_nothing_and_warns():
    result = read("a.csv", "question,answer\nFree?,No\nPrice?,Ten, with tax\n")
    assert result.blocks[-1].text == "Price?\nTen, with tax"
    assert [(each.code, each.params) for each in result.warnings] == [("extra_cells", {"line": 3})]


def test_a_bad_json_line_is_named():
    refused = problem(read, "a.jsonl", f"{FIRST}\n{SECOND}\n{{oops}}")
    assert (refused.code, refused.params) == ("invalid_json", {"line": 3, "column": 2})
