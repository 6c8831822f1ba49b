import io
import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path

import pytest

from retrieval.extraction import limits
from retrieval.extraction.sheets.display import Display
from tests.retrieval.extraction.reading import problem, read, texts
from tests.retrieval.extraction.workbooks import saved, workbook, xlsx

FILES = Path(__file__).with_name("files")
REAIS = '"R$" #,##0.00'
HEADER, MUG, POT = ["Item", "Cor", "Preço"], ["Caneca", "Azul", 30], ["Bule", "Azul", 80]
RECORDS = ["Item: Caneca\nCor: Azul\nPreço: 30", "Item: Bule\nCor: Azul\nPreço: 80"]


def records(data):
    return [block.text for block in read("a.xlsx", data).blocks if block.is_record]


@pytest.mark.parametrize("name", ["precos.xlsx", "precos.xls", "precos.ods"])
def test_a_workbook_saved_by_libreoffice_reads_as_it_shows(name):
    result = read(name, (FILES / name).read_bytes())
    assert [(block.headings, block.text) for block in result.blocks] == [
        (("Preços",), "Tabela de preços"),
        (
            ("Preços",),
            "Linha: Cozinha\nProduto: Fogão\nPreço À vista: R$ 1.234,50\n"
            "Preço A prazo: R$ 1.357,95\nDesconto: 12,5%\nAté: 05/03/2027",
        ),
        (
            ("Preços",),
            "Linha: Cozinha\nProduto: Bule\nPreço À vista / Preço A prazo: Sob consulta\n"
            "Desconto: 0,0%",
        ),
    ]
    assert [(each.code, each.params) for each in result.warnings] == [
        ("failed_formulas", {"count": 1, "cell": "Preços!G6"}),
        ("unseen_cells", {"sheets": "Preços"}),
    ]


@pytest.mark.parametrize(
    ("value", "code", "portuguese", "english"),
    [
        (1234.5, "[$R$-416]\\ #,##0.00;[Red]\\-[$R$-416]\\ #,##0.00", "R$ 1.234,50", "R$ 1,234.50"),
        (-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', "$ (5,00)", "$ (5.00)"),
        (-5, '"$"0', "-$5", "-$5"),
        (0, '0.00;-0.00;"Grátis"', "Grátis", "Grátis"),
        (1.005, "0.00", "1,01", "1.01"),
        (0.07, "0%", "7%", "7%"),
        (7, '0"%"', "7%", "7%"),
        (0.1 + 0.2, "General", "0,3", "0.3"),
        (7891234567895.0, "General", "7891234567895", "7891234567895"),
        (1310100, "00000\\-000", "01310-100", "01310-100"),
        (1234567890, '000"."000"."000\\-00', "012.345.678-90", "012.345.678-90"),
        (11987654321, "[<=9999999999](##) ####-####;(##) #####-####", *["(11) 98765-4321"] * 2),
        (2.5, '0.0# "kg"', "2,5 kg", "2.5 kg"),
        (1500, '0.0,"k"', "1,5k", "1.5k"),
        (1.75, "# ?/?", "1 3/4", "1 3/4"),
        (date(2027, 3, 5), "mm-dd-yy", "05/03/2027", "2027-03-05"),
        (date(2027, 3, 5), "mm/dd/yyyy", "03/05/2027", "03/05/2027"),
        (date(2027, 2, 5), "ddd, d-mmm-yy", "sex, 5-fev-27", "Fri, 5-Feb-27"),
        (datetime(2027, 3, 5, 8, 29, 59, 999_000), "dd/mm hh:mm", "05/03 08:30", "05/03 08:30"),
        (time(18, 5), "h:mm AM/PM", "6:05 PM", "6:05 PM"),
        (timedelta(hours=48), '[h]"h"mm', "48h00", "48h00"),
        (True, "General", "VERDADEIRO", "TRUE"),
    ],
)
def test_a_value_reads_as_its_format_shows_it(value, code, portuguese, english):
    assert [Display(each).text(value, code) for each in (True, False)] == [portuguese, english]


def test_the_currency_or_the_words_tell_how_numbers_are_written():
    assert "R$ 1.234,50" in records(xlsx([["Name", "Price"], ["Mug", (1234.5, REAIS)]]))[0]
    assert "1,25" in records(xlsx([["Produto", "Peso"], ["Bule", 1.25]]))[0]
    assert "1.25" in records(xlsx([["Product", "Weight"], ["Pot", 1.25]]))[0]


LAID_OUT = {
    "plain": ([HEADER, MUG, POT], []),
    "title": ([["Tabela"], HEADER, MUG, POT], []),
    "merged title": ([["Tabela"], [], HEADER, MUG, POT], ["A1:C2"]),
    "inset title": ([[None, "Tabela de preços da loja"], HEADER, MUG, POT], ["B1:C1"]),
    "title and note": ([["Loja Sol", None, "Uso geral"], HEADER, MUG, POT], ["A1:B1"]),
    "title beside a logo": ([[None, "Tabela de preços"], HEADER, MUG, POT], ["B1:C1"]),
    "one word beside a logo": ([[None, "Catálogo"], HEADER, MUG, POT], ["B1:C1"]),
    "two titles": ([["Loja Azul", None, "Até 31/12"], HEADER, MUG, POT], ["A1:B1", "C1:D1"]),
    "title in every column": ([["Loja Azul", "Centro", "Janeiro"], HEADER, MUG, POT], []),
    "letterhead": ([["Loja", "Sol"], ["Validade", date(2027, 1, 1)], [], HEADER, MUG, POT], []),
    "merged down": ([HEADER, MUG, ["Bule", None, 80]], ["B2:B3"]),
    "tall header": ([HEADER, [], MUG, POT], ["A1:A2", "B1:B2", "C1:C2"]),
    "empty rows": ([[], HEADER, [], MUG, [], [], POT], []),
    "empty columns": ([[None, row[0], None, *row[1:]] for row in (HEADER, MUG, POT)], []),
    "header again": ([HEADER, MUG, [], HEADER, POT], []),
    "side by side": ([[*HEADER, None, *HEADER], [*MUG, None, *POT]], []),
    "dashes": ([HEADER, [None, "-", "-"], MUG, POT], []),
    "footnote": ([HEADER, MUG, POT, [], ["Preços sujeitos a alteração."]], []),
}


@pytest.mark.parametrize("layout", LAID_OUT)
def test_rows_keep_their_headers_however_the_sheet_is_laid_out(layout):
    rows, merged = LAID_OUT[layout]
    data = xlsx(rows, merged=merged)
    assert records(data) == RECORDS
    whole = read("a.xlsx", data).text
    assert all(cell in whole for row in rows for cell in row if str(cell)[-1].isalpha() and cell)


def test_each_table_of_a_sheet_has_its_own_header_and_title():
    rows = [["Louça"], HEADER, MUG, [], ["Frete"], ["Região", "Dias"], ["Sul", 3]]
    assert [(block.headings, block.text) for block in read("a.xlsx", xlsx(rows)).blocks] == [
        (("Louça",), RECORDS[0]),
        (("Frete",), "Região: Sul\nDias: 3"),
    ]


def test_a_bold_title_yields_to_a_row_of_names_but_a_bold_header_to_no_product():
    rows = [["Loja Azul", "Janeiro"], ["Item", "Preço"], ["Bule", 80]]
    assert records(xlsx(rows, bold=[1])) == ["Item: Bule\nPreço: 80"]
    rows = [["Sabor", "Fatia"], ["Milho", "Cortesia"], ["Coco", 8]]
    assert records(xlsx(rows, bold=[1]))[1] == "Sabor: Coco\nFatia: 8"


@pytest.mark.parametrize("value", ["R$ 12", "12,50", "3 dias"])
def test_figures_typed_as_text_tell_a_header_from_a_bold_product(value):
    first = [["Item", "Preço"], ["Caneca", value], [], ["Bule", value], ["Pote", value]]
    found = records(xlsx([*first, [], ["Região", "Frete"], ["Sul", value]], bold=[4]))
    assert found[2:] == [f"Item: Pote\nPreço: {value}", f"Região: Sul\nFrete: {value}"]


def test_a_merged_name_over_figures_still_groups_them():
    rows = [[None, "Preço"], ["Item", "Pix", "Cartão"], ["Bule", 80, 85]]
    assert records(xlsx(rows, merged=["B1:C1"])) == ["Item: Bule\nPreço Pix: 80\nPreço Cartão: 85"]


def test_sizes_name_columns_unbolded_but_prices_do_not():
    prices = [["Calça", 90, 95, 99], ["Saia", 70, 75, 80]]
    found = records(xlsx([["Modelo", 36, 38, 40], *prices]))
    assert found[0] == "Modelo: Calça\n36: 90\n38: 95\n40: 99"
    assert texts("a.xlsx", xlsx(prices)) == ["Calça | 90 | 95 | 99", "Saia | 70 | 75 | 80"]


def test_a_row_with_words_for_its_price_is_no_header():
    rows = [HEADER, MUG, [], ["Jarra", "Verde", "Sob consulta"], POT]
    assert records(xlsx(rows))[1:] == ["Item: Jarra\nCor: Verde\nPreço: Sob consulta", RECORDS[1]]


def test_a_subtitle_leads_the_rows_under_it():
    data = xlsx([HEADER, ["Novos"], MUG, ["Usados"], POT], merged=["A2:C2"], bold=[4])
    assert [block.headings for block in read("a.xlsx", data).blocks] == [("Novos",), ("Usados",)]


def test_columns_may_be_grouped_without_merging():
    rows = [["Item", "Preço"], [None, "Pix", "Cartão"], ["Bule", 80, 85]]
    assert records(xlsx(rows)) == ["Item: Bule\nPreço Pix: 80\nPreço Cartão: 85"]


def test_figures_may_name_columns():
    assert records(xlsx([["Zona", "1 kg", "2 kg"], ["Sul", 9, 12]])) == [
        "Zona: Sul\n1 kg: 9\n2 kg: 12"
    ]
    assert records(xlsx([["Tênis", 36, 38], ["Sol", 2, 0]], bold=[1])) == [
        "Tênis: Sol\n36: 2\n38: 0"
    ]


def test_a_list_with_no_header_names_nothing():
    rows = [["Telefone", "11 5555-0100"], ["Cidade", "Santos"], ["Bairro", "Centro"]]
    assert texts("a.xlsx", xlsx(rows)) == [": ".join(row) for row in rows]


def test_a_faq_reads_as_it_does_from_csv():
    rows = [["Pergunta", "Resposta"], ["É grátis?", "Não."], ["Há prazo?", "Sete dias."]]
    as_csv = "\n".join(";".join(row) for row in rows)
    assert read("a.xlsx", xlsx(rows)) == read("a.csv", as_csv)


def test_formulas_that_were_never_worked_out_are_named():
    result = read("a.xlsx", xlsx([HEADER, MUG, ["Bule", "Azul", "=C2*2"]]))
    assert result.blocks[-1].text == "Item: Bule\nCor: Azul"
    assert result.warnings[0].params == {"count": 1, "cell": "Sheet1!C3"}
    assert problem(read, "a.xlsx", xlsx([["=1+1"]])).code == "failed_formulas"


def test_a_value_in_the_last_cell_of_a_sheet_costs_no_more_than_another():
    book = workbook([HEADER, MUG])
    book.active["XFD1048576"] = "Fim"
    assert texts("a.xlsx", saved(book)) == [RECORDS[0], "Fim"]


def test_strict_open_xml_reads_alike():
    usual, strict = zipfile.ZipFile(io.BytesIO(xlsx([HEADER, MUG, POT]))), io.BytesIO()
    namespace = rb"schemas.openxmlformats.org/(spreadsheetml|officeDocument)/2006"
    with zipfile.ZipFile(strict, "w") as copy:
        for name in usual.namelist():
            copy.writestr(name, re.sub(namespace, rb"purl.oclc.org/ooxml/\1", usual.read(name)))
    assert records(strict.getvalue()) == RECORDS


@pytest.mark.parametrize(
    "data",
    [
        xlsx([HEADER, MUG]),
        "Item\tCor\tPreço\nCaneca\tAzul\t30",
        "<table><tr><th>Item<th>Cor<th>Preço<tr><td>Caneca<td>Azul<td>30</table>",
    ],
    ids=["xlsx", "text", "html"],
)
def test_what_other_systems_export_as_xls_is_read(data):
    assert read("a.xls", data).text.replace(" | ", "\n") == RECORDS[0]


@pytest.mark.parametrize("name", ["precos.xlsx", "precos.xls", "precos.ods"])
def test_too_many_cells_are_refused(monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_CELLS", 8)
    assert problem(read, name, (FILES / name).read_bytes()).code == "too_many_cells"
